// Code generated from src/page/editor.ts; DO NOT EDIT.
"use strict";var exports=(()=>{var n=Object.defineProperty;var d=Object.getOwnPropertyDescriptor;var l=Object.getOwnPropertyNames;var c=Object.prototype.hasOwnProperty;var s=(t,e)=>{for(var i in e)n(t,i,{get:e[i],enumerable:!0})},a=(t,e,i,r)=>{if(e&&typeof e=="object"||typeof e=="function")for(let o of l(e))!c.call(t,o)&&o!==i&&n(t,o,{get:()=>e[o],enumerable:!(r=d(e,
o))||r.enumerable});return t};var g=t=>a(n({},"__esModule",{value:!0}),t);var E={};s(E,{textOf:()=>m});function m(t){let e=t.querySelector(".cm-content"),i=(e?.cmTile?.root??e?.cmView)?.view,r=t.CodeMirror??t.env?.editor??globalThis.monaco?.editor?.getEditors?.().find(o=>o.
getDomNode()===t);return i?.state.doc.toString()??r?.getValue()??null}return g(E);})();
