// Code generated from src/extensions/markdown.ts; DO NOT EDIT.
"use strict";var exports=(()=>{var F=Object.defineProperty;var mt=Object.getOwnPropertyDescriptor;var ht=Object.getOwnPropertyNames;var pt=Object.prototype.hasOwnProperty;var ft=(e,t)=>{for(var n in t)F(e,n,{get:t[n],enumerable:!0})},gt=(e,t,n,o)=>{if(t&&typeof t=="object"||typeof t=="function")for(let i of ht(t))!pt.call(e,i)&&i!==n&&F(e,i,{get:()=>t[i],enumerable:!(o=
mt(t,i))||o.enumerable});return e};var bt=e=>gt(F({},"__esModule",{value:!0}),e);var Zt={};ft(Zt,{extension:()=>Qt});var xt=HTMLFormElement,h=e=>e instanceof xt,x=(e,t)=>Reflect.get(HTMLElement.prototype,t,e),L=Element.prototype,W=e=>h(e)?1:e.nodeType,Et=e=>h(e)?x(e,"parentNode"):e.parentNode,St=e=>h(e)?x(e,"firstCh\
ild"):e.firstChild,vt=e=>h(e)?x(e,"nextSibling"):e.nextSibling,G=e=>h(e)?x(e,"isConnected"):e.isConnected,J=e=>h(e)?x(e,"textContent"):e.textContent??"",f=e=>h(e)?"form":e.localName,K=e=>h(e)?null:e.shadowRoot,
w=e=>h(e)?x(e,"childElementCount"):e.childElementCount;var wt=e=>h(e)?x(e,"assignedSlot"):e.assignedSlot,yt=e=>h(e)?x(e,"isContentEditable"):e.isContentEditable,u=(e,t)=>h(e)?L.getAttribute.call(e,t):e.getAttribute(t),Q=(e,t)=>u(e,t)!==null;var E=(e,t)=>h(e)?L.matches.call(e,t):e.matches(t),j=e=>L.getBoundingClientRect.call(e);var Z=e=>Node.prototype.getRootNode.call(e),g=e=>W(e)===1,V=e=>e instanceof HTMLElement&&yt(e),_=e=>f(e)==="iframe"||f(e)==="frame";function p(e,t){let n=g(e)?L.querySelectorAll.call(e,t):e.querySelectorAll(
t),o=[];for(let i=0,s=n.length;i<s;i++)o.push(n[i]);return o}var tt=e=>document.getElementsByTagName("*")[e]!==void 0;function kt(e){let t=Et(e);return t?g(t)?t:t instanceof ShadowRoot?t.host:null:null}function k(e){return wt(e)??kt(e)}function N(e,t){if(e instanceof HTMLSlotElement){let n=e.assignedNodes();if(n.length){
n.some(o=>t(o));return}}for(let n=St(K(e)??e);n;n=vt(n))if(t(n))return}function $(e,t){for(;e&&!t(e);)e=k(e);return e}var $t=[];function T(e){let t=new Map;return $t.push(()=>t.clear()),n=>{let o=t.get(n);return o===void 0&&t.set(n,o=e(n)),o}}var Ct=500,B=class{observer=new MutationObserver(t=>this.note(t));kinds;forget;records;constructor(t,n){this.kinds={...t,subtree:!0},this.forget=n}take(){this.note(this.observer.takeRecords()),this.records||
this.observer.observe(document,this.kinds);let t=this.records??[];return this.records=[],t}note(t){if(this.records){if(this.records.length+t.length<=Ct)return void this.records.push(...t);this.records=
void 0,this.observer.disconnect(),this.forget()}}},Mt=e=>Z(e)===document,et=e=>[...new Set(e.flatMap(t=>[...t.addedNodes]))].filter(g).filter(Mt),nt=e=>e.some(t=>[...t.removedNodes].some(g));var C=":not(td,a,tr,li,option,path,code,img,br,em,b,i,strong,dd,dt,button,input,svg,form)",ot=e=>[e,...p(e,C)],S,Rt=new B({childList:!0},()=>S=void 0);function Lt(){let e=Rt.take();if(!S)return S=new Set(
p(document,C));if(nt(e))for(let t of S)G(t)||S.delete(t);for(let t of et(e).flatMap(ot))S.add(t);return S}var Nt=T(e=>{let t=new Set,n=o=>{let i=K(o);i&&i.ownerDocument===document&&t.add(i)};(e===document?
Lt():g(e)?ot(e):p(e,C)).forEach(n);for(let o of t)o.querySelector(C)&&p(o,C).forEach(n);return[...t]}),it=()=>!tt(1e3)&&!Nt(document).length;var Tt=()=>({left:0,top:0,right:innerWidth,bottom:innerHeight}),A=e=>e.right>e.left&&e.bottom>e.top;function st(e,t){return{left:Math.max(e.left,t.left),top:Math.max(e.top,t.top),right:Math.min(e.right,
t.right),bottom:Math.min(e.bottom,t.bottom)}}function Bt(e){let t=document.createRange();return t.selectNodeContents(e),t.getBoundingClientRect()}function M(e){if(Element.prototype.checkVisibility.call(
e))return!0;let t=k(e);return(getComputedStyle(e).display==="contents"||f(e)==="option"||f(e)==="optgroup")&&t!==null&&!Q(e,"hidden")&&M(t)}var y=e=>M(e)&&getComputedStyle(e).visibility==="visible";function At(e){
return y(e)&&!$(e,t=>u(t,"aria-hidden")==="true")}function rt(e){let t=j(e);if(A(t))return t;let n=getComputedStyle(e);if(n.display==="none"||n.overflow!=="visible"&&n.display!=="contents")return null;
let o=null;return N(e,i=>{let s=g(i)?y(i)?rt(i):null:Bt(i);return s&&A(s)&&(o=s),o!==null}),o}var H=e=>e==="auto"||e==="scroll";function Ht(e,t){return H(t.overflowY)&&e.scrollHeight>e.clientHeight+1||
H(t.overflowX)&&e.scrollWidth>e.clientWidth+1}function Pt(e){return e.transform!=="none"||e.filter!=="none"||e.perspective!=="none"||/paint|layout|strict|content/.test(e.contain)}function Dt(e){if(/^inset\((50|100)%\)$|^circle\(0(px|%)/.
test(e.clipPath))return!0;let t=e.position==="absolute"||e.position==="fixed"?e.clip.match(/-?[\d.]+/g)?.map(Number):void 0;return t?.length===4&&(t[2]<=t[0]||t[1]<=t[3])}function Ot(e,t){let n={left:t.
left,top:t.top,right:t.right,bottom:t.bottom},o="static";for(let s=e;s;s=k(s)){let l=getComputedStyle(s);if(Dt(l))return!1;if(!((o==="fixed"||o==="absolute"&&l.position==="static")&&!Pt(l))){if(o=l.position,
l.overflow!=="visible"&&!/^(inline|contents)$/.test(l.display)&&s!==document.body&&s!==document.documentElement){let r=j(s),a=st(n,r);if(H(l.overflowX)?[a.left,a.right]=[r.left,r.right]:l.overflowX===
"visible"&&([a.left,a.right]=[n.left,n.right]),H(l.overflowY)?[a.top,a.bottom]=[r.top,r.bottom]:l.overflowY==="visible"&&([a.top,a.bottom]=[n.top,n.bottom]),!A(a)||r.width<=1&&r.height<=1)return!1;n=a}
if(o!=="static"&&E(s,":modal, :popover-open"))break}}if(o==="fixed")return A(st(n,Tt()));if(document.body&&Ht(document.body,getComputedStyle(document.body)))return!0;let i=getComputedStyle(document.body??
document.documentElement).direction==="ltr";return n.bottom+scrollY>0&&(i?n.right+scrollX>0:n.left+scrollX<innerWidth)}function It(e){if(!y(e))return!1;let t=rt(e);return t!==null&&Ot(e,t)}function Ft(e){
let t=E(e,"input, select")?k(e):e;return $(t,n=>getComputedStyle(n).opacity==="0")!==null}var Wt=e=>It(e)&&!Ft(e),me=T(e=>{let t=[...p(e,"dialog:modal"),...p(e,"[aria-modal=true]")].filter(s=>w(s)+s.childNodes.
length>0&&Wt(s)&&At(s));if(!t.length&&it())return null;let n=e.elementFromPoint(innerWidth/2,innerHeight/2),o=n&&$(n.shadowRoot?.elementFromPoint(innerWidth/2,innerHeight/2)??null,s=>E(s,"dialog:modal")),
i=t.findLast(s=>E(s,":modal")&&(s===n||s.contains(n)));return o??i??t.findLast(s=>E(s,":modal"))??t.findLast(s=>Kt(s))??null});function Kt(e){return[[2,innerHeight/2],[innerWidth-20,innerHeight/2],[innerWidth/
2,2]].every(([n,o])=>{let i=document.elementFromPoint(n,o);return i===document.documentElement?jt(e):$(i,s=>s===e||getComputedStyle(s).position==="fixed")!==null})}function jt(e){return getComputedStyle(
document.body).pointerEvents==="none"||p(document,"body > [inert]").some(t=>!t.contains(e))}function D(e){return/[\\`*_[\]<&~]/.test(e)?e.replace(/[\\`*[\]~]|<(?! )|&(?=#?\w*(;|$))|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu,"\\$&"):e}var Vt=e=>/^(#{1,6}( |$)|>|[-+]( |$)|[-=|: ]+$)/.test(e)?`\\${e}`:
e.replace(/^(\d+)([.)])( |$)/,"$1\\$2$3");function at(e,t){let n=t;for(let[o]of e.matchAll(/`+/g))n=Math.max(n,o.length+1);return"`".repeat(n)}function U(e){let t=e.trim(),n=at(t,1),o=n.length>1?" ":"";
return t&&n+o+t+o+n}function ct(e,t){let n=at(e,3);return`${n}${t}
${e}
${n}`}var O=e=>e.replace(/[()\\ <>`]/g,t=>`%${t.charCodeAt(0).toString(16).toUpperCase()}`),_t=200;function dt(e,t){let n=[],i=e.map((r,a)=>{let d=[],m=()=>{for(;n[d.length]&&n[d.length].until>a;)d.push(
n[d.length].text)};for(let v of r){m();for(let R=0;R<v.columns&&(R===0||d.length<_t);R++){let I=R?"":v.text.replaceAll("|","\\|");v.rows>1&&(n[d.length]={text:I.length>200?"":I,until:a+v.rows}),d.push(
I)}}let ut=n.findLastIndex(v=>v?.until>a);for(m();d.length<=ut;m())d.push("");return d}).filter((r,a)=>r.some(Boolean)||t&&a===0);if(!i.some(r=>r.some(Boolean)))return"";let s=i.reduce((r,a)=>Math.max(
r,a.length),0),l=t?i.shift():[],c=Array.from({length:s},(r,a)=>l[a]??"");return[c,c.map(()=>"---"),...i].map(r=>`| ${r.join(" | ")} |`).join(`
`)}var P=`
`,Y=e=>/[\p{P}\p{S}]/u.test(e),lt=e=>e===""||/\s/.test(e)||Y(e);function X(e){let t="",n=!1;return e.map(({text:o,mark:i},s)=>{let l=o;if(i==="`")l=U(o);else if(i){let c=e[s+1],r=c?.mark==="`"?"`":c?.
text[0]??"",a=!Y(o[0])||lt(t),d=!Y(o.at(-1))||lt(r);a&&d&&!n&&!(/^[*~]/.test(r)&&!c?.mark)&&!/^[*~]|[*~]$/.test(o)&&(l=i+o+i)}else o.endsWith("!")&&e[s+1]?.text.startsWith("[")&&(l=`${o.slice(0,-1)}\\!`);
return t=l.at(-1)??t,n=t==="*"||t==="~",l}).join("")}var b=class{#t=[];#e=[];#i=!1;#n=!1;#s=!1;isEmpty(){return!this.#t.length&&!this.#e.length}#o(t,n){let o=this.#e.at(-1);if(!o)this.#i=this.#n;else if(this.#n&&
o.text!==P)this.#e.push({text:" "});else if(n&&o.mark===n)return void(o.text+=t);this.#n=!1,this.#e.push({text:t,mark:n})}#r(t,n){let o=t.trim();this.#n||=/^\s/.test(t),o&&(n(o.replace(/\s\s+|[^\S ]/g,
" ")),this.#n=/\s/.test(t.at(-1)))}words(t){this.#r(t,n=>this.#o(D(n)))}code(t){this.#r(t,n=>this.#o(n,"`"))}markup(t){this.#o(t)}lineBreak(){let t=this.#e.at(-1);t?.text===P?this.end():t?this.#e.push(
{text:P}):this.#n=!0}#l(t,n,o){if(t.#s){t.end(),this.end();for(let s of t.#t)this.add(o(s),s.kind);return}let i=t.#e.at(-1)?.text===P&&t.#e.pop();this.#n||=t.#i,t.#e.length&&n(t.#e),this.#n||=t.#n,i&&
this.lineBreak()}emphasise(t,n){this.#l(t,o=>{if(o.length===1&&o[0].mark)this.#o(o[0].text,o[0].mark);else if(o[0].mark||o.at(-1).mark)for(let i of o)this.#o(i.text,i.mark);else this.#o(X(o),n)},o=>o.
text)}link(t,n){t.#s&&t.end();let o=t.#t.find(({kind:i})=>i==="heading")??t.#t.find(({kind:i})=>i==="paragraph");this.#l(t,i=>this.#o(`[${X(i)}](${n})`),i=>{if(i!==o)return i.text;let s=i.kind==="head\
ing"?i.text.indexOf(" ")+1:0;return`${i.text.slice(0,s)}[${i.text.slice(s)}](${n})`}),!o&&t.#t.length&&this.add(`[${D(n)}](${n})`,"paragraph")}end(){this.#s=!0,this.#n=!1,this.#e.length&&(this.#t.push(
{kind:"paragraph",text:X(this.#e).trimEnd()}),this.#e=[])}add(t,n="other"){this.end(),t&&this.#t.push({kind:n,text:t})}line(t){return this.end(),this.#t.map(({text:n})=>n).join(`
`).replaceAll(`
`,t)}text(t=!1){return this.end(),this.#t.map(({kind:n,text:o},i)=>(i?t&&n==="list"&&/^(-|1\.) /.test(o)&&this.#t[i-1].kind==="paragraph"?`
`:`

`:"")+(n==="paragraph"?o.split(`
`).map(Vt).join(`  
`):o)).join("")}};var Xt=/^(script|style|noscript|template|head|video|audio|object|canvas|datalist|title|desc|metadata|defs)$/,Yt={b:"**",strong:"**",i:"*",em:"*",s:"~~",del:"~~",strike:"~~"},Ut="nav, aside, dialog, [r\
ole=navigation], [role=complementary], [role=banner], [role=contentinfo], [role=search], [role=dialog]",qt=":is(header, footer):not(:is(article, section, main, [role=main]) *)",z=class{#t;#e;#i;constructor(t,n,o){
this.#i=o,this.#t=t,this.#e=n}convert(t){let n=new b;return this.#r(t,n,{depth:0,marks:"",oneLine:!1}),n.text()}#n(t,n){if(this.#t.checkDepth(n),Xt.test(f(t))||t===globalThis.__droverOverlayHost)return null;
let o=getComputedStyle(t);return o.display==="none"?null:o}#s(t,n,o,i,s){let l;N(t,c=>{if(g(c))i(c);else if(W(c)===3&&(l??=n.visibility==="visible")){let{data:r}=c;s(r),this.#i<1/0&&(this.#i-=r.replace(
/[\s\u200b\u00ad]+/g,"").length)}return o&&this.#i<0})}#o(t,n,o,i){let s={...i,depth:i.depth+1},l;return this.#s(t,n,!i.marks&&!i.oneLine,c=>this.#r(c,o,s),c=>{if(!c.includes(`
`)||!(l??=/^(pre|break)/.test(n.whiteSpace)))return o.words(c);c.split(`
`).forEach((r,a)=>{a&&o.lineBreak(),o.words(r)})}),o}#r(t,n,o){let i=this.#n(t,o.depth);if(!i)return;let s=f(t),l=i.display,c=/^(inline|contents|ruby|math)/.test(l);if(!c&&o.depth>0&&this.#e&&E(t,`${Ut}\
, ${qt}`)||!c&&i.contentVisibility==="hidden")return;let r=l.startsWith("inline-")||l==="table-cell",a=()=>r?n.words(" "):c?void 0:n.end();a(),V(t)&&this.#t.isSecret(t)?n.words("[secret]"):!this.#l(t,
s,i,n,o)&&!this.#c(t,s,i,n,o)&&this.#o(t,i,n,o),a()}#l(t,n,o,i,s){let l=/^h[1-6]$/.test(n)?Number(n[1]):u(t,"role")==="heading"?Math.min(6,Number(u(t,"aria-level"))||2):0,c=r=>this.#o(t,o,new b,{...s,
oneLine:r});if(n==="pre"){let r=this.#a(t,o,s.depth).replace(/^\n+/,"").trimEnd();if(s.oneLine)for(let a of r.split(`
`))i.add(U(a));else r&&i.add(ct(r,Gt(t)))}else{if(s.oneLine)return!1;if(l>0){let r=c(!0).line(" ");r&&i.add(`${"#".repeat(l)} ${r.replace(/(^| )(#+)$/,"$1\\$2")}`,"heading")}else if(n==="ul"||n==="ol"||
n==="menu")this.#u(t,o,i,s);else if(n==="blockquote")i.add(c(!1).text().replace(/^(?=.)/gm,"> ").replace(/\n(?=\n)/g,`
>`));else if(n==="hr")i.add("***");else return t instanceof HTMLTableElement&&this.#m(t,i,s)}return!0}#c(t,n,o,i,s){let l=Yt[n];if(n==="br")i.lineBreak();else if(n==="a"&&!s.marks.includes("[")){let c=q(
u(t,"href"));if(!c)return!1;if(!w(t)&&u(t,"href").startsWith("#")&&/^\s*[¶#§🔗]\s*$/u.test(J(t)))return!0;let r=this.#o(t,o,new b,{...s,marks:`${s.marks}[`});r.isEmpty()&&o.visibility==="visible"&&
r.words(u(t,"aria-label")??u(t,"title")??""),i.link(r,O(c))}else if(l&&!s.marks.includes(`(${l})`))i.emphasise(this.#o(t,o,new b,{...s,marks:`${s.marks}(${l})`}),l);else if(/^(code|kbd|samp|tt)$/.test(
n)&&!(w(t)&&p(t,"a[href], pre").length))i.code(this.#a(t,o,s.depth));else if(n==="img"||_(t)||/^(input|select|textarea)$/.test(n))o.visibility==="visible"&&this.#d(t,i,s);else return!1;return!0}#d(t,n,o){
if(t instanceof HTMLImageElement){let i=q(t.currentSrc||t.src);i?u(t,"alt")!==""&&n.markup(`![${D(t.alt.replace(/\s+/g," "))}](${O(i)})`):n.words(t.alt)}else if(_(t)){let i=q(u(t,"src")),s=new b;s.words(
`frame: ${u(t,"title")||i||"untitled"}`),i&&!o.marks.includes("[")&&n.link(s,O(i))}else if(t instanceof HTMLInputElement&&/^(checkbox|radio)$/.test(t.type))n.markup(t.checked?"[x]":"[ ]"),n.words(" ");else{
let i=t instanceof HTMLSelectElement?t.selectedOptions[0]?.label??"":t.value;n.words(i&&this.#t.isSecret(t)?"[secret]":i)}}#a(t,n,o){let i=[],s=()=>i.length&&!i.at(-1).endsWith(`
`)&&i.push(`
`),l=(c,r,a)=>{if(!r||f(c)==="textarea")return;if(f(c)==="br")return void i.push(`
`);if(V(c)&&this.#t.isSecret(c))return void i.push("[secret]");let d=a>o&&/^(block|flex|grid|table-row|list-item)$/.test(r.display);d&&s(),this.#s(c,r,!1,m=>l(m,this.#n(m,a+1),a+1),m=>m&&i.push(m)),d&&
s()};return l(t,n,o),i.join("")}#u(t,n,o,i){let s=t instanceof HTMLOListElement?t:null,l=s?s.reversed&&u(t,"start")===null?w(t):s.start:0,c=[],r=a=>{let d=a.text(!0);if(!d)return;let m=s?`${Math.max(0,
l)}. `:"- ";c.push(m+d.replace(/\n(?=.)/g,`
${" ".repeat(m.length)}`)),l+=s?.reversed?-1:1};this.#s(t,n,!i.marks,a=>{let d=new b;a instanceof HTMLLIElement&&u(a,"value")!==null&&(l=a.value),this.#r(a,d,{...i,depth:i.depth+1}),r(d)},a=>{let d=new b;
d.words(a),r(d)}),o.add(c.join(`
`),"list")}#m(t,n,o){let i=t.tHead!==null||[...t.rows[0]?.cells??[]].some(a=>f(a)==="th");if(!i&&(t.querySelector("table, pre, h1, h2, h3")!==null||t.rows.length===1&&t.rows[0].cells.length===1)||/^(none|presentation)$/.
test(u(t,"role")??""))return!1;let l={...o,depth:o.depth+3,oneLine:!0};t.caption&&this.#r(t.caption,n,l);let c=[],r=!o.marks;for(let a of t.rows){if(r&&this.#i<0&&(r=zt(t,c)))break;M(a)&&c.push([...a.
cells].flatMap(d=>{let m=this.#n(d,l.depth);return m?{text:this.#o(d,m,new b,l).line("<br>"),columns:d.colSpan,rows:d.rowSpan||t.rows.length}:[]}))}return n.add(dt(c,i)),!0}};function zt(e,t){return["\
[colspan]","[rowspan]",`tr > :nth-child(${t.reduce((o,i)=>i.some(s=>s.text)?Math.max(o,i.length):o,0)+1})`].every(o=>!e.querySelector(o))}function q(e){if(e===null)return"";try{let t=new URL(e,document.
baseURI).href;return/^(javascript|data|blob|about|vbscript):/.test(t)?"":t}catch{return""}}function Gt(e){for(let t of[e.firstElementChild,e,e.parentElement,e.parentElement?.parentElement]){let o=(t&&
/(?:^|\s)(?:language|lang|highlight(?:-source)?)-([\w+#]+)/.exec(u(t,"class")??"")?.[1])??(t&&/^[\w+#]+$/.exec(u(t,"data-language")??u(t,"data-lang")??"")?.[0]);if(o&&!/^(default|none)$/.test(o))return o}
return""}function Jt(e){let t=p(e,"article:not(article article)").filter(y);return p(e,"main, [role=main]").find(y)??(t.length===1?t[0]:e)}var Qt=e=>({markdown(t){let{el:n,count:o}=e.subject(t,document.
body??document.documentElement),i=!M(n),s=t.limit?t.offset+t.limit+200:1/0,l=i?"":new z(e,t.main,s).convert(t.main?Jt(n):n);return{...e.excerpt(l,t,o),hidden:i}}});return bt(Zt);})();
