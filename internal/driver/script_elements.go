package driver

// Where elements wait in the page's world between being lent and the start of the script.
const lentElements = "globalThis.__droverLent"

// How a back end gives a [Script] its elements.
const (
	// LendElements is a function for the page's own world. It takes names and elements by turns.
	LendElements = `(...a)=>{` + lentElements + `=n=>{for(let i=0;i<a.length;i+=2)if(a[i]===n)return a[i+1];` +
		`throw new Error("$ref: "+n+" is not a ref that the script or its arguments name")}}`
	// LentScope then declares $ref.
	LentScope = "const $ref=" + lentElements + ";delete " + lentElements + ";"
)
