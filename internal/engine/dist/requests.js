// Code generated from src/page/requests.ts; DO NOT EDIT.
"use strict";var exports=(()=>{var l=Object.defineProperty;var d=Object.getOwnPropertyDescriptor;var i=Object.getOwnPropertyNames;var a=Object.prototype.hasOwnProperty;var r=(e,t)=>{for(var n in t)l(e,n,{get:t[n],enumerable:!0})},u=(e,t,n,p)=>{if(t&&typeof t=="object"||typeof t=="function")for(let o of i(t))!a.call(e,o)&&o!==n&&l(e,o,{get:()=>t[o],enumerable:!(p=d(t,
o))||p.enumerable});return e};var w=e=>u(l({},"__esModule",{value:!0}),e);var f={};r(f,{listen:()=>y});function y(e){let t=Reflect.apply,n=p=>new Proxy(p,{apply(o,c,s){return typeof s[0]=="string"&&/^(data|blob):/.test(s[0])||e("request"),t(o,c,s)}});window.fetch=n(window.fetch),
XMLHttpRequest.prototype.send=n(XMLHttpRequest.prototype.send)}return w(f);})();
