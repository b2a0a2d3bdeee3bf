// Code generated from src/page/vitals.ts; DO NOT EDIT.
"use strict";var exports=(()=>{var u=Object.defineProperty;var d=Object.getOwnPropertyDescriptor;var c=Object.getOwnPropertyNames;var m=Object.prototype.hasOwnProperty;var l=(n,e)=>{for(var t in e)u(n,t,{get:e[t],enumerable:!0})},p=(n,e,t,a)=>{if(e&&typeof e=="object"||typeof e=="function")for(let i of c(e))!m.call(n,i)&&i!==t&&u(n,i,{get:()=>e[i],enumerable:!(a=d(e,
i))||a.enumerable});return n};var h=n=>p(u({},"__esModule",{value:!0}),n);var b={};l(b,{vitals:()=>y});function s(n){if(!PerformanceObserver.supportedEntryTypes.includes(n))return;let e=new PerformanceObserver(()=>{});e.observe({type:n,buffered:!0});let t=e.takeRecords();return e.
disconnect(),t}function v(n){let[e,t,a,i]=[0,0,-1/0,-1/0];for(let{startTime:o,value:r}of n.filter(f=>!f.hadRecentInput))(o-i>=1e3||o-a>=5e3)&&([t,a]=[0,o]),i=o,e=Math.max(e,t+=r);return e}async function y(){
let n=r=>new Promise(f=>setTimeout(f,r)),e=()=>performance.getEntriesByName("first-contentful-paint")[0];for(let r=0;r<40&&!e();r++)await n(25);await n(100);let[t]=performance.getEntriesByType("naviga\
tion"),a=s("layout-shift"),i=[...s("first-input")??[],...(s("event")??[]).filter(r=>Reflect.get(r,"interactionId"))],o=r=>r?Math.round(r*10)/10:void 0;return JSON.stringify({ttfb:o(t?.responseStart),fcp:o(
e()?.startTime),lcp:o(s("largest-contentful-paint")?.at(-1)?.startTime),cls:a&&Math.round(v(a)*1e4)/1e4,inp:i.length?Math.max(...i.map(r=>r.duration)):void 0,domContentLoaded:o(t?.domContentLoadedEventEnd),
load:o(t?.loadEventEnd)})}return h(b);})();
