package drover

import (
	"strings"

	"github.com/drover-browser/drover/internal/driver"
)

type device struct {
	name   string
	screen driver.Screen
	// agent follows "Mozilla/5.0", and has VERSION for the browser's.
	agent string
}

func devices() []device {
	const (
		apple   = " like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
		iPhone  = "(iPhone; CPU iPhone OS 18_0" + apple
		iPad    = "(iPad; CPU OS 18_0" + apple
		android = "(Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/VERSION Mobile Safari/537.36"
	)
	mobile := func(name string, width, height int, scale float64, agent string) device {
		return device{name, driver.Screen{Size: driver.Size{Width: width, Height: height}, Scale: scale, Mobile: true}, agent}
	}
	return []device{
		mobile("iPhone SE", 375, 667, 2, iPhone), mobile("iPhone 12", 390, 844, 3, iPhone), mobile("iPhone 13", 390, 844, 3, iPhone),
		mobile("iPhone 14", 390, 844, 3, iPhone), mobile("iPhone 15", 393, 852, 3, iPhone), mobile("iPhone 15 Pro Max", 430, 932, 3, iPhone),
		mobile("iPhone 16", 393, 852, 3, iPhone), mobile("iPad", 820, 1180, 2, iPad), mobile("iPad Mini", 768, 1024, 2, iPad), mobile("iPad Pro", 1024, 1366, 2, iPad),
		mobile("Pixel 5", 393, 851, 2.75, android), mobile("Pixel 7", 412, 915, 2.625, android), mobile("Pixel 8", 412, 915, 2.625, android),
		mobile("Galaxy S24", 360, 780, 3, android),
		{name: "Desktop"}, {name: "Desktop HiDPI", screen: driver.Screen{Scale: 2}},
	}
}

// Devices lists the names that [Emulation.Device] takes. Case, spaces and hyphens do not matter.
func Devices() (names []string) {
	for _, d := range devices() {
		names = append(names, d.name)
	}
	return names
}

func findDevice(name string) (device, bool) {
	bare := strings.NewReplacer(" ", "", "-", "", "_", "").Replace
	for _, d := range devices() {
		if strings.EqualFold(bare(d.name), bare(name)) {
			return d, true
		}
	}
	return device{}, false
}

func (d device) userAgent(product string) string {
	if d.agent == "" {
		return ""
	}
	return "Mozilla/5.0 " + strings.Replace(d.agent, "VERSION", product[strings.Index(product, "/")+1:], 1)
}
