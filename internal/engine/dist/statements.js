// Code generated from src/page/statements.ts; DO NOT EDIT.
"use strict";var exports=(()=>{var c=Object.defineProperty;var f=Object.getOwnPropertyDescriptor;var u=Object.getOwnPropertyNames;var d=Object.prototype.hasOwnProperty;var p=(t,n)=>{for(var r in n)c(t,r,{get:n[r],enumerable:!0})},g=(t,n,r,s)=>{if(n&&typeof n=="object"||typeof n=="function")for(let e of u(n))!d.call(t,e)&&e!==r&&c(t,e,{get:()=>n[e],enumerable:!(s=f(n,
e))||s.enumerable});return t};var h=t=>g(c({},"__esModule",{value:!0}),t);var y={};p(y,{asScript:()=>m});function o(t){try{return!!new Function(t)}catch(n){if(n instanceof SyntaxError)return!1;throw n}}var x=200;function m(t,n){let r=t.replace(/[\s;]+$/,""),s=i=>`(async()=>\
{${n}${i}
})()`;if(o(s(`return(${r}
)`)))return s(`return(${r}
)`);if(o(`class _{static{${t}
}}`))return`{${n}void 0;${t}
}`;let e=[...r.matchAll(/[;}\n]/g)].slice(-x);for(let i=e.pop();i;i=e.pop()){let[a,l]=[r.slice(0,i.index+1),r.slice(i.index+1)],$=s(`${a};return(${l}
)`);if((i[0]===";"||!/^\s*[([`+\-/]/.test(l)||/;\s*$/.test(a))&&o($))return $}return s(t)}return h(y);})();
