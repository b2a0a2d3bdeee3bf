// Code generated from src/page/result.ts; DO NOT EDIT.
"use strict";var exports=(()=>{var g=Object.defineProperty;var p=Object.getOwnPropertyDescriptor;var y=Object.getOwnPropertyNames;var b=Object.prototype.hasOwnProperty;var m=(e,t)=>{for(var o in t)g(e,o,{get:t[o],enumerable:!0})},h=(e,t,o,s)=>{if(t&&typeof t=="object"||typeof t=="function")for(let r of y(t))!b.call(e,r)&&r!==o&&g(e,r,{get:()=>t[r],enumerable:!(s=p(t,
r))||s.enumerable});return e};var $=e=>h(g({},"__esModule",{value:!0}),e);var O={};m(O,{result:()=>S});function N(e,t){let o=e.lastIndexOf(t);if(o>=0&&/^[\s;)]*(\/\/.*\s*)?$/.test(e.slice(o+t.length)))return/=[\s(]*$/.test(e.slice(0,o));let s=e.split(/[;\n]/).filter(r=>r.trim()).
pop()??"";return/^\s*[^\s=]+\s*=[^=>]/.test(s)}async function S(e,t,o,s){let r=await e;typeof r=="function"&&(r=!t.length&&N(s,`${r}`)?void 0:await r(...t));let u=0,a=[],d=n=>{let f=[];for(let i of n){
if(u>o)break;f[f.length]=l(i)}return f},w=n=>{if(n instanceof Date)return n.toJSON();if(n instanceof Error||n instanceof RegExp||n instanceof URL)return l(`${n}`);if(n instanceof Element)return`<${n instanceof
HTMLFormElement?"form":n.localName}${typeof n.id=="string"&&n.id?`#${n.id}`:""}>`;if(n instanceof Node||n===window)return`<${n instanceof Node?n.nodeName:"window"}>`;if(Symbol.iterator in n)return d(n);
if("toJSON"in n&&typeof n.toJSON=="function")return l(n.toJSON());let f={__proto__:null};for(let i in n){if(u>o)break;let c=n[i];u+=i.length,typeof c!="function"&&c!==void 0&&(f[i]=l(c))}return f},l=n=>{
if(u+=typeof n=="string"?n.length+3:4,u>o||n===void 0||n===null)return null;if(typeof n=="number")return n-n===0?n+0:`${n}`;if(typeof n=="bigint"||typeof n=="function")return`${n}`;if(typeof n=="symbo\
l")return n.toString();if(typeof n!="object")return n;for(let i=0;i<a.length;i++)if(a[i]===n)return"[circular]";a.length>=100&&(u=1/0),a[a.length]=n;let f=w(n);return a.length--,f},k=l(r);return u>o?{
tooLarge:!0}:{value:k}}return $(O);})();
