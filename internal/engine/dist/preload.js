// Code generated from src/preload.ts; DO NOT EDIT.
"use strict";var exports=(()=>{var r="pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu keydown keypress keyup beforeinput textInput input invalid";function o(){let e=globalThis.__droverTap??={listener:t=>[
e.handle,e.overlay].forEach(n=>n?.(t))};for(let t of r.split(" "))window.addEventListener(t,e.listener,!0);return e}o();})();
