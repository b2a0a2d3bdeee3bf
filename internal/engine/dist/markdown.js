// Code generated from src/extensions/markdown.ts; DO NOT EDIT.
"use strict";var exports=(()=>{var H=Object.defineProperty;var et=Object.getOwnPropertyDescriptor;var nt=Object.getOwnPropertyNames;var ot=Object.prototype.hasOwnProperty;var it=(e,t)=>{for(var n in t)H(e,n,{get:t[n],enumerable:!0})},st=(e,t,n,o)=>{if(t&&typeof t=="object"||typeof t=="function")for(let i of nt(t))!ot.call(e,i)&&i!==n&&H(e,i,{get:()=>t[i],enumerable:!(o=
et(t,i))||o.enumerable});return e};var rt=e=>st(H({},"__esModule",{value:!0}),e);var Ot={};it(Ot,{extension:()=>Dt});var lt=HTMLFormElement,p=e=>e instanceof lt,x=(e,t)=>Reflect.get(HTMLElement.prototype,t,e),L=Element.prototype,D=e=>p(e)?1:e.nodeType,at=e=>p(e)?x(e,"parentNode"):e.parentNode,ct=e=>p(e)?x(e,"firstCh\
ild"):e.firstChild,dt=e=>p(e)?x(e,"nextSibling"):e.nextSibling;var X=e=>p(e)?x(e,"textContent"):e.textContent??"",h=e=>p(e)?"form":e.localName,ut=e=>p(e)?null:e.shadowRoot,S=e=>p(e)?x(e,"childElementCount"):e.childElementCount;var mt=e=>p(e)?x(e,"assignedSlot"):e.assignedSlot,pt=e=>p(e)?x(e,"isContentEditable"):e.isContentEditable,u=(e,t)=>p(e)?L.getAttribute.call(e,t):e.getAttribute(t),Y=(e,t)=>u(e,t)!==null;var g=(e,t)=>p(e)?L.matches.call(e,t):e.matches(t),O=e=>L.getBoundingClientRect.call(e);var v=e=>D(e)===1,F=e=>e instanceof HTMLElement&&pt(e),K=e=>h(e)==="iframe"||h(e)==="frame";function b(e,t){let n=v(e)?L.querySelectorAll.call(e,t):e.querySelectorAll(t),o=[];for(let i=0,s=n.length;i<
s;i++)o.push(n[i]);return o}function ht(e){let t=at(e);return t?v(t)?t:t instanceof ShadowRoot?t.host:null:null}function k(e){return mt(e)??ht(e)}function M(e,t){if(e instanceof HTMLSlotElement){let n=e.assignedNodes();if(n.length){
n.some(o=>t(o));return}}for(let n=ct(ut(e)??e);n;n=dt(n))if(t(n))return}function y(e,t){for(;e&&!t(e);)e=k(e);return e}var ft=[];function q(e){let t=new Map;return ft.push(()=>t.clear()),n=>{let o=t.get(n);return o===void 0&&t.set(n,o=e(n)),o}}var gt=()=>({left:0,top:0,right:innerWidth,bottom:innerHeight}),T=e=>e.right>e.left&&e.bottom>e.top;function U(e,t){return{left:Math.max(e.left,t.left),top:Math.max(e.top,t.top),right:Math.min(e.right,
t.right),bottom:Math.min(e.bottom,t.bottom)}}function bt(e){let t=document.createRange();return t.selectNodeContents(e),t.getBoundingClientRect()}function $(e){if(Element.prototype.checkVisibility.call(
e))return!0;let t=k(e);return(getComputedStyle(e).display==="contents"||h(e)==="option"||h(e)==="optgroup")&&t!==null&&!Y(e,"hidden")&&$(t)}var w=e=>$(e)&&getComputedStyle(e).visibility==="visible";function xt(e){
return w(e)&&!y(e,t=>u(t,"aria-hidden")==="true")}function z(e){let t=O(e);if(T(t))return t;let n=getComputedStyle(e);if(n.display==="none"||n.overflow!=="visible"&&n.display!=="contents")return null;
let o=null;return M(e,i=>{let s=v(i)?w(i)?z(i):null:bt(i);return s&&T(s)&&(o=s),o!==null}),o}var N=e=>e==="auto"||e==="scroll";function Et(e,t){return N(t.overflowY)&&e.scrollHeight>e.clientHeight+1||
N(t.overflowX)&&e.scrollWidth>e.clientWidth+1}function St(e){return e.transform!=="none"||e.filter!=="none"||e.perspective!=="none"||/paint|layout|strict|content/.test(e.contain)}function vt(e){if(/^inset\((50|100)%\)$|^circle\(0(px|%)/.
test(e.clipPath))return!0;let t=e.position==="absolute"||e.position==="fixed"?e.clip.match(/-?[\d.]+/g)?.map(Number):void 0;return t?.length===4&&(t[2]<=t[0]||t[1]<=t[3])}function wt(e,t){let n={left:t.
left,top:t.top,right:t.right,bottom:t.bottom},o="static";for(let s=e;s;s=k(s)){let l=getComputedStyle(s);if(vt(l))return!1;if(!((o==="fixed"||o==="absolute"&&l.position==="static")&&!St(l))){if(o=l.position,
l.overflow!=="visible"&&!/^(inline|contents)$/.test(l.display)&&s!==document.body&&s!==document.documentElement){let r=O(s),a=U(n,r);if(N(l.overflowX)?[a.left,a.right]=[r.left,r.right]:l.overflowX==="\
visible"&&([a.left,a.right]=[n.left,n.right]),N(l.overflowY)?[a.top,a.bottom]=[r.top,r.bottom]:l.overflowY==="visible"&&([a.top,a.bottom]=[n.top,n.bottom]),!T(a)||r.width<=1&&r.height<=1)return!1;n=a}
if(o!=="static"&&g(s,":modal, :popover-open"))break}}if(o==="fixed")return T(U(n,gt()));if(document.body&&Et(document.body,getComputedStyle(document.body)))return!0;let i=getComputedStyle(document.body??
document.documentElement).direction==="ltr";return n.bottom+scrollY>0&&(i?n.right+scrollX>0:n.left+scrollX<innerWidth)}function kt(e){if(!w(e))return!1;let t=z(e);return t!==null&&wt(e,t)}function yt(e){
let t=g(e,"input, select")?k(e):e;return y(t,n=>getComputedStyle(n).opacity==="0")!==null}var $t=e=>kt(e)&&!yt(e),Vt=q(e=>{let t=[...b(e,"dialog:modal"),...b(e,"[aria-modal=true]")].filter(s=>S(s)+s.childNodes.
length>0&&$t(s)&&xt(s)),n=e.elementFromPoint(innerWidth/2,innerHeight/2),o=n&&y(n.shadowRoot?.elementFromPoint(innerWidth/2,innerHeight/2)??null,s=>g(s,"dialog:modal")),i=t.findLast(s=>g(s,":modal")&&
(s===n||s.contains(n)));return o??i??t.findLast(s=>g(s,":modal"))??t.findLast(s=>Ct(s))??null});function Ct(e){return[[2,innerHeight/2],[innerWidth-20,innerHeight/2],[innerWidth/2,2]].every(([n,o])=>{
let i=document.elementFromPoint(n,o);return i===document.documentElement?Lt(e):y(i,s=>s===e||getComputedStyle(s).position==="fixed")!==null})}function Lt(e){return getComputedStyle(document.body).pointerEvents===
"none"||b(document,"body > [inert]").some(t=>!t.contains(e))}function B(e){return/[\\`*_[\]<&~]/.test(e)?e.replace(/[\\`*[\]~]|<(?! )|&(?=#?\w*(;|$))|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu,"\\$&"):e}var Mt=e=>/^(#{1,6}( |$)|>|[-+]( |$)|[-=|: ]+$)/.test(e)?`\\${e}`:
e.replace(/^(\d+)([.)])( |$)/,"$1\\$2$3");function J(e,t){let n=t;for(let[o]of e.matchAll(/`+/g))n=Math.max(n,o.length+1);return"`".repeat(n)}function I(e){let t=e.trim(),n=J(t,1),o=n.length>1?" ":"";
return t&&n+o+t+o+n}function Q(e,t){let n=J(e,3);return`${n}${t}
${e}
${n}`}var A=e=>e.replace(/[()\\ <>`]/g,t=>`%${t.charCodeAt(0).toString(16).toUpperCase()}`),Tt=200;function Z(e,t){let n=[],i=e.map((r,a)=>{let d=[],m=()=>{for(;n[d.length]&&n[d.length].until>a;)d.push(
n[d.length].text)};for(let E of r){m();for(let C=0;C<E.columns&&(C===0||d.length<Tt);C++){let P=C?"":E.text.replaceAll("|","\\|");E.rows>1&&(n[d.length]={text:P.length>200?"":P,until:a+E.rows}),d.push(
P)}}let tt=n.findLastIndex(E=>E?.until>a);for(m();d.length<=tt;m())d.push("");return d}).filter((r,a)=>r.some(Boolean)||t&&a===0);if(!i.some(r=>r.some(Boolean)))return"";let s=i.reduce((r,a)=>Math.max(
r,a.length),0),l=t?i.shift():[],c=Array.from({length:s},(r,a)=>l[a]??"");return[c,c.map(()=>"---"),...i].map(r=>`| ${r.join(" | ")} |`).join(`
`)}var R=`
`,j=e=>/[\p{P}\p{S}]/u.test(e),G=e=>e===""||/\s/.test(e)||j(e);function W(e){let t="",n=!1;return e.map(({text:o,mark:i},s)=>{let l=o;if(i==="`")l=I(o);else if(i){let c=e[s+1],r=c?.mark==="`"?"`":c?.text[0]??
"",a=!j(o[0])||G(t),d=!j(o.at(-1))||G(r);a&&d&&!n&&!(/^[*~]/.test(r)&&!c?.mark)&&!/^[*~]|[*~]$/.test(o)&&(l=i+o+i)}else o.endsWith("!")&&e[s+1]?.text.startsWith("[")&&(l=`${o.slice(0,-1)}\\!`);return t=
l.at(-1)??t,n=t==="*"||t==="~",l}).join("")}var f=class{#t=[];#e=[];#s=!1;#n=!1;#i=!1;isEmpty(){return!this.#t.length&&!this.#e.length}#o(t,n){let o=this.#e.at(-1);if(!o)this.#s=this.#n;else if(this.#n&&
o.text!==R)this.#e.push({text:" "});else if(n&&o.mark===n)return void(o.text+=t);this.#n=!1,this.#e.push({text:t,mark:n})}#r(t,n){let o=t.trim();this.#n||=/^\s/.test(t),o&&(n(o.replace(/\s\s+|[^\S ]/g,
" ")),this.#n=/\s/.test(t.at(-1)))}words(t){this.#r(t,n=>this.#o(B(n)))}code(t){this.#r(t,n=>this.#o(n,"`"))}markup(t){this.#o(t)}lineBreak(){let t=this.#e.at(-1);t?.text===R?this.end():t?this.#e.push(
{text:R}):this.#n=!0}#l(t,n,o){if(t.#i){t.end(),this.end();for(let s of t.#t)this.add(o(s),s.kind);return}let i=t.#e.at(-1)?.text===R&&t.#e.pop();this.#n||=t.#s,t.#e.length&&n(t.#e),this.#n||=t.#n,i&&
this.lineBreak()}emphasise(t,n){this.#l(t,o=>{if(o.length===1&&o[0].mark)this.#o(o[0].text,o[0].mark);else if(o[0].mark||o.at(-1).mark)for(let i of o)this.#o(i.text,i.mark);else this.#o(W(o),n)},o=>o.
text)}link(t,n){t.#i&&t.end();let o=t.#t.find(({kind:i})=>i==="heading")??t.#t.find(({kind:i})=>i==="paragraph");this.#l(t,i=>this.#o(`[${W(i)}](${n})`),i=>{if(i!==o)return i.text;let s=i.kind==="head\
ing"?i.text.indexOf(" ")+1:0;return`${i.text.slice(0,s)}[${i.text.slice(s)}](${n})`}),!o&&t.#t.length&&this.add(`[${B(n)}](${n})`,"paragraph")}end(){this.#i=!0,this.#n=!1,this.#e.length&&(this.#t.push(
{kind:"paragraph",text:W(this.#e).trimEnd()}),this.#e=[])}add(t,n="other"){this.end(),t&&this.#t.push({kind:n,text:t})}line(t){return this.end(),this.#t.map(({text:n})=>n).join(`
`).replaceAll(`
`,t)}text(t=!1){return this.end(),this.#t.map(({kind:n,text:o},i)=>(i?t&&n==="list"&&/^(-|1\.) /.test(o)&&this.#t[i-1].kind==="paragraph"?`
`:`

`:"")+(n==="paragraph"?o.split(`
`).map(Mt).join(`  
`):o)).join("")}};var Nt=/^(script|style|noscript|template|head|video|audio|object|canvas|datalist|title|desc|metadata|defs)$/,Rt={b:"**",strong:"**",i:"*",em:"*",s:"~~",del:"~~",strike:"~~"},Bt="nav, aside, dialog, [r\
ole=navigation], [role=complementary], [role=banner], [role=contentinfo], [role=search], [role=dialog]",At=":is(header, footer):not(:is(article, section, main, [role=main]) *)",_=class{#t;#e;constructor(t,n){
this.#t=t,this.#e=n}convert(t){let n=new f;return this.#o(t,n,{depth:0,marks:"",oneLine:!1}),n.text()}#s(t,n){if(this.#t.checkDepth(n),Nt.test(h(t))||t===globalThis.__droverOverlayHost)return null;let o=getComputedStyle(
t);return o.display==="none"?null:o}#n(t,n,o,i){let s;M(t,l=>{v(l)?o(l):D(l)===3&&(s??=n.visibility==="visible")&&i(l.data)})}#i(t,n,o,i){let s={...i,depth:i.depth+1},l;return this.#n(t,n,c=>this.#o(c,
o,s),c=>{if(!c.includes(`
`)||!(l??=/^(pre|break)/.test(n.whiteSpace)))return o.words(c);c.split(`
`).forEach((r,a)=>{a&&o.lineBreak(),o.words(r)})}),o}#o(t,n,o){let i=this.#s(t,o.depth);if(!i)return;let s=h(t),l=i.display,c=/^(inline|contents|ruby|math)/.test(l);if(!c&&o.depth>0&&this.#e&&g(t,`${Bt}\
, ${At}`)||!c&&i.contentVisibility==="hidden")return;let r=l.startsWith("inline-")||l==="table-cell",a=()=>r?n.words(" "):c?void 0:n.end();a(),F(t)&&this.#t.isSecret(t)?n.words("[secret]"):!this.#r(t,
s,i,n,o)&&!this.#l(t,s,i,n,o)&&this.#i(t,i,n,o),a()}#r(t,n,o,i,s){let l=/^h[1-6]$/.test(n)?Number(n[1]):u(t,"role")==="heading"?Math.min(6,Number(u(t,"aria-level"))||2):0,c=r=>this.#i(t,o,new f,{...s,
oneLine:r});if(n==="pre"){let r=this.#a(t,o,s.depth).replace(/^\n+/,"").trimEnd();if(s.oneLine)for(let a of r.split(`
`))i.add(I(a));else r&&i.add(Q(r,Pt(t)))}else{if(s.oneLine)return!1;if(l>0){let r=c(!0).line(" ");r&&i.add(`${"#".repeat(l)} ${r.replace(/(^| )(#+)$/,"$1\\$2")}`,"heading")}else if(n==="ul"||n==="ol"||
n==="menu")this.#d(t,o,i,s);else if(n==="blockquote")i.add(c(!1).text().replace(/^(?=.)/gm,"> ").replace(/\n(?=\n)/g,`
>`));else if(n==="hr")i.add("***");else return t instanceof HTMLTableElement&&this.#u(t,i,s)}return!0}#l(t,n,o,i,s){let l=Rt[n];if(n==="br")i.lineBreak();else if(n==="a"&&!s.marks.includes("[")){let c=V(
u(t,"href"));if(!c)return!1;if(!S(t)&&u(t,"href").startsWith("#")&&/^\s*[¶#§🔗]\s*$/u.test(X(t)))return!0;let r=this.#i(t,o,new f,{...s,marks:`${s.marks}[`});r.isEmpty()&&o.visibility==="visible"&&
r.words(u(t,"aria-label")??u(t,"title")??""),i.link(r,A(c))}else if(l&&!s.marks.includes(`(${l})`))i.emphasise(this.#i(t,o,new f,{...s,marks:`${s.marks}(${l})`}),l);else if(/^(code|kbd|samp|tt)$/.test(
n)&&!(S(t)&&b(t,"a[href], pre").length))i.code(this.#a(t,o,s.depth));else if(n==="img"||K(t)||/^(input|select|textarea)$/.test(n))o.visibility==="visible"&&this.#c(t,i,s);else return!1;return!0}#c(t,n,o){
if(t instanceof HTMLImageElement){let i=V(t.currentSrc||t.src);i?u(t,"alt")!==""&&n.markup(`![${B(t.alt.replace(/\s+/g," "))}](${A(i)})`):n.words(t.alt)}else if(K(t)){let i=V(u(t,"src")),s=new f;s.words(
`frame: ${u(t,"title")||i||"untitled"}`),i&&!o.marks.includes("[")&&n.link(s,A(i))}else if(t instanceof HTMLInputElement&&/^(checkbox|radio)$/.test(t.type))n.markup(t.checked?"[x]":"[ ]"),n.words(" ");else{
let i=t instanceof HTMLSelectElement?t.selectedOptions[0]?.label??"":t.value;n.words(i&&this.#t.isSecret(t)?"[secret]":i)}}#a(t,n,o){let i=[],s=()=>i.length&&!i.at(-1).endsWith(`
`)&&i.push(`
`),l=(c,r,a)=>{if(!r||h(c)==="textarea")return;if(h(c)==="br")return void i.push(`
`);if(F(c)&&this.#t.isSecret(c))return void i.push("[secret]");let d=a>o&&/^(block|flex|grid|table-row|list-item)$/.test(r.display);d&&s(),this.#n(c,r,m=>l(m,this.#s(m,a+1),a+1),m=>m&&i.push(m)),d&&s()};
return l(t,n,o),i.join("")}#d(t,n,o,i){let s=t instanceof HTMLOListElement?t:null,l=s?s.reversed&&u(t,"start")===null?S(t):s.start:0,c=[],r=a=>{let d=a.text(!0);if(!d)return;let m=s?`${Math.max(0,l)}.\
 `:"- ";c.push(m+d.replace(/\n(?=.)/g,`
${" ".repeat(m.length)}`)),l+=s?.reversed?-1:1};this.#n(t,n,a=>{let d=new f;a instanceof HTMLLIElement&&u(a,"value")!==null&&(l=a.value),this.#o(a,d,{...i,depth:i.depth+1}),r(d)},a=>{let d=new f;d.words(
a),r(d)}),o.add(c.join(`
`),"list")}#u(t,n,o){let i=t.tHead!==null||[...t.rows[0]?.cells??[]].some(r=>h(r)==="th");if(!i&&(t.querySelector("table, pre, h1, h2, h3")!==null||t.rows.length===1&&t.rows[0].cells.length===1)||/^(none|presentation)$/.
test(u(t,"role")??""))return!1;let l={...o,depth:o.depth+3,oneLine:!0};t.caption&&this.#o(t.caption,n,l);let c=[...t.rows].filter($).map(r=>[...r.cells].flatMap(a=>{let d=this.#s(a,l.depth);return d?{
text:this.#i(a,d,new f,l).line("<br>"),columns:a.colSpan,rows:a.rowSpan||t.rows.length}:[]}));return n.add(Z(c,i)),!0}};function V(e){if(e===null)return"";try{let t=new URL(e,document.baseURI).href;return/^(javascript|data|blob|about|vbscript):/.
test(t)?"":t}catch{return""}}function Pt(e){for(let t of[e.firstElementChild,e,e.parentElement,e.parentElement?.parentElement]){let o=(t&&/(?:^|\s)(?:language|lang|highlight(?:-source)?)-([\w+#]+)/.exec(
u(t,"class")??"")?.[1])??(t&&/^[\w+#]+$/.exec(u(t,"data-language")??u(t,"data-lang")??"")?.[0]);if(o&&!/^(default|none)$/.test(o))return o}return""}function Ht(e){let t=b(e,"article:not(article articl\
e)").filter(w);return b(e,"main, [role=main]").find(w)??(t.length===1?t[0]:e)}var Dt=e=>({markdown(t){let{el:n,count:o}=e.subject(t,document.body??document.documentElement),i=!$(n),s=i?"":new _(e,t.main).
convert(t.main?Ht(n):n);return{...e.excerpt(s,t,o),hidden:i}}});return rt(Ot);})();
