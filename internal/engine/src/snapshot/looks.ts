// What a person goes by where a control has no words, or the same words as another: an icon, a tooltip, a colour, a place.
import { isStable } from "./describe.ts";
import { attr, box, childCount, matches, parent, referenced, select } from "../dom/dom.ts";
import { isSecretName } from "../secrets/secrets.ts";
import { clean, renderedText } from "../dom/text.ts";
import { generatedText } from "../dom/pseudo.ts";
import { isTransparentColor, isVisible } from "../dom/visibility.ts";

// Classes that tell of a state or of layout say nothing about what an element is for.
const layoutClass = /^(cursor|inline|flex|grid|items|justify|rounded|transition|absolute|relative|bg|text|border|[mp][xytblr]?|[wh])(-|$)/;
const isIncidental = (name: string): boolean => layoutClass.test(name) || /(active|selected|focus(ed)?|hover|disabled|enabled)$/.test(name);

const classesOf = (el: Element): string[] => (attr(el, "class") ?? "").split(/\s+/).filter(isStable);

/** The element's classes, and those of a wrapper that holds nothing else. */
function classesAround(el: Element): string[] {
  const up = parent(el);
  return [...classesOf(el), ...(up && up !== document.body && up.childNodes.length === 1 ? classesOf(up) : [])];
}

/** The icons and tooltips in a larger element belong to what it holds. */
const isSmall = (el: Element): boolean => box(el).height <= 200;

const fileName = (address: string): string | undefined =>
  address.startsWith("data:") || address.startsWith("blob:") ? undefined : /([\w-]{1,40})(\.\w+)?(\?.*)?$/.exec(address.slice(-200))?.[1];

function addressInStyle(el: Element): string {
  const style = getComputedStyle(el);
  return /url\("([^"]*)"\)/.exec(style.backgroundImage + style.maskImage)?.[1] ?? "";
}

const pictureInStyle = (el: Element): string | undefined => fileName(addressInStyle(el));

// An icon set's classes are its prefix and the icon's name. Those that follow it only size or style the icon.
const iconClass =
  /^(?:[\w-]*icons?|fa|bi|mdi|lucide|ti|ri|ph|pi)-+(?!(?:fw|xs|sm|lg|small|medium|large|default|\dx|solid|regular|light|brands|spin|only|button|wrapper)$)(.+)/;

function nameInMarkup(icon: Element): string | undefined {
  const source =
    attr(icon, "data-icon") ?? attr(icon, "data-testid") ?? attr(select(icon, "use")[0] ?? icon, "href") ?? attr(icon, "src") ?? "";
  const named = classesOf(icon)
    .map((name) => iconClass.exec(name)?.[1])
    .findLast(Boolean);
  return fileName(source) ?? named;
}

function iconOf(el: Element): string | undefined {
  const icon = matches(el, "svg,img,image,i") ? el : select(el, "svg,img,image,i,[class*=icon],[class]:empty")[0];
  if (!icon) return pictureInStyle(el) ?? (childCount(el) === 1 ? pictureInStyle(select(el, "*")[0]!) : undefined);
  const inner = icon === el || matches(icon, "svg") ? undefined : iconOf(icon);
  return nameInMarkup(icon) ?? inner ?? pictureInStyle(icon) ?? classesOf(icon).findLast((name) => !isIncidental(name));
}

/** The name of the one icon that an element shows in place of words. One on a button is no part of what it says. */
export function loneIcon(el: Element): string | undefined {
  const draws = (icon: Element): boolean =>
    matches(icon, "svg") || addressInStyle(icon) !== "" || generatedText(icon, "::before").trim() !== "";
  const icons = select(el, "svg,[class]:empty:not(svg *)").filter((icon) => isVisible(icon) && draws(icon));
  const [icon] = icons;
  return icon && icons.length === 1 && !select(el, "a,button,[role=button]").length ? (nameInMarkup(icon) ?? pictureInStyle(icon) ?? "icon") : undefined;
}

/** A field's name, or the icon of anything else; "" when there is none. */
export function emblem(el: Element): string {
  if (matches(el, "input,select,textarea,[role=textbox],[contenteditable]")) {
    const field = attr(el, "name") ?? "";
    return /^[\w.[\]-]{1,40}$/.test(field) ? `name=${field}` : "";
  }
  const icon = isSmall(el) ? iconOf(el) : undefined;
  return icon ? `icon=${icon}` : "";
}

/** The class that says most, which is taken to be the longest. */
export function mainClass(el: Element): string {
  const longest = classesAround(el)
    .filter((name) => !isIncidental(name))
    .reduce((a, b) => (b.length > a.length ? b : a), "");
  return longest && `.${longest}`;
}

/** The text that the page shows when the pointer rests on the element. */
export function tooltipOf(el: Element): string {
  const key = Element.prototype.getAttributeNames
    .call(el)
    .find((name) => /^data-([\w-]*-)?(tooltip|tip|tippy|title|hint|balloon)(-(content|text))?$/.test(name));
  const given = (key && attr(el, key)) || attr(el, "title") || (isSmall(el) && attr(select(el, "[title]")[0] ?? el, "title"));
  return clean(
    given ||
      referenced(el, "aria-describedby")
        .map((tip) => renderedText(tip, { limit: 80 }))
        .join(" "),
  );
}

const hues: [upTo: number, name: string][] = [
  [15, "red"],
  [45, "orange"],
  [70, "yellow"],
  [165, "green"],
  [195, "cyan"],
  [255, "blue"],
  [300, "purple"],
  [340, "pink"],
  [360, "red"],
];

function channelsOf(el: Element): number[] | undefined {
  const style = getComputedStyle(el);
  const color = el instanceof SVGGeometryElement ? style.fill : style.backgroundColor;
  if (isTransparentColor(color)) return childCount(el) === 1 ? channelsOf(select(el, "*")[0]!) : undefined;
  return color.startsWith("rgb")
    ? color
        .match(/[\d.]+/g)!
        .slice(0, 3)
        .map(Number)
    : undefined;
}

function colorName(channels: number[]): string {
  const [red = 0, green = 0, blue = 0] = channels;
  const [most, least] = [Math.max(...channels), Math.min(...channels)];
  if (most - least < 25) return most < 50 ? "black" : least > 235 ? "white" : "gray";
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  return hues.find(([upTo]) => hue <= upTo)![1];
}

/** A trait gives each element of a group a few words, or nothing if it does not tell them apart. */
type Trait = (group: Element[]) => string[] | undefined;

const ifDistinct = (values: string[]): string[] | undefined => (new Set(values).size === values.length ? values : undefined);

const byIcon: Trait = (group) => ifDistinct(group.map(emblem));

const byAttribute: Trait = (group) => {
  const telling = (name: string): boolean =>
    /^[\w-]{1,20}$/.test(name) && !/^(id|class|style|tabindex|aria-.*|[cr]?[xy]\d?|width|height)$|value/.test(name) && !isSecretName(name);
  const valuesOf = (name: string): string[] => group.map((el) => attr(el, name) ?? "");
  const key = Element.prototype.getAttributeNames
    .call(group[0])
    .find((name) => telling(name) && ifDistinct(valuesOf(name))?.every((value) => /^[\w.-]{1,20}$/.test(value)));
  return key ? valuesOf(key).map((value) => `[${key}=${value}]`) : undefined;
};

const byClass: Trait = (group) => {
  const classes = group.map(classesAround);
  const counts = new Map<string, number>();
  for (const name of classes.flat()) counts.set(name, (counts.get(name) ?? 0) + 1);
  const own = classes.map((names) => names.find((name) => counts.get(name) === 1 && !isIncidental(name)));
  return own.every(Boolean) ? own.map((name) => `.${name}`) : undefined;
};

const byColor: Trait = (group) => {
  const colors = group.map(channelsOf);
  const exact = colors.map((channels) =>
    channels ? `#${channels.map((level) => Math.round(level).toString(16).padStart(2, "0")).join("")}` : "",
  );
  const names = colors.map((channels) => (channels ? colorName(channels) : ""));
  const shades = new Set(exact).size;
  return shades > 1 ? (new Set(names).size === shades ? names : exact).map((color) => color && `color=${color}`) : undefined;
};

const byPlaceInGrid: Trait = (group) => {
  const areas = group.map(box);
  const ranks = (edge: "top" | "left"): number[] => {
    const sorted = [...new Set(areas.map((area) => Math.round(area[edge])))].toSorted((a, b) => a - b);
    const rankOf = new Map(sorted.map((value, index) => [value, index + 1]));
    return areas.map((area) => rankOf.get(Math.round(area[edge]))!);
  };
  const [rows, columns] = [ranks("top"), ranks("left")];
  const [height, width] = [new Set(rows).size, new Set(columns).size];
  const isGrid = height > 1 && width > 1 && (height - 1) * width < group.length;
  return isGrid ? ifDistinct(group.map((_, i) => `(row ${rows[i]}, column ${columns[i]})`)) : undefined;
};

export const formsGrid = (group: Element[]): boolean => byPlaceInGrid(group) !== undefined;

/** Words that tell apart elements whose lines are alike. The last resort is their order. */
export function differences(group: Element[], wordless: boolean): string[] {
  const telling = byIcon(group) ?? byAttribute(group) ?? (wordless ? byClass(group) : undefined);
  const colors = wordless && !telling ? byColor(group) : undefined;
  if (telling || (colors && ifDistinct(colors))) return telling ?? colors!;
  const places = byPlaceInGrid(group) ?? group.map((_, index) => `(${index + 1} of ${group.length})`);
  return colors ? places.map((place, index) => `${colors[index]} ${place}`.trim()) : places;
}
