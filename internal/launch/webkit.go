package launch

import (
	"net"
	"os/exec"
	"strings"
)

// DriverCommand returns the command that runs the WebDriver server of "webkit" or "safari" on a free port, and its address.
func DriverCommand(browser Installed) (cmd *exec.Cmd, address string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, "", err
	}
	address = listener.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	if cmd = exec.Command(browser.Path, "--port="+port, "--host=127.0.0.1"); browser.Name == "safari" {
		cmd = exec.Command(browser.Path, "-p", port)
	}
	return cmd, address, listener.Close()
}

// WebKitEnv keeps what WebKitGTK writes inside the scratch folder, and its parts away from the desktop's services.
func WebKitEnv(scratch *Scratch, headed bool) []string {
	env := []string{"NO_AT_BRIDGE=1", "GTK_A11Y=none", "GSETTINGS_BACKEND=memory", "GIO_USE_VFS=local", "XDG_DATA_HOME=" + scratch.Dir}
	if !headed {
		env = append(env, "DBUS_SESSION_BUS_ADDRESS=disabled:")
	}
	return env
}

// SwitchCapabilities turns the switches that every browser takes into capabilities, and returns the others.
func SwitchCapabilities(switches []string, capabilities map[string]any) (others []string) {
	for _, arg := range switches {
		switch name, value, _ := strings.Cut(arg, "="); name {
		case "--ignore-certificate-errors":
			capabilities["acceptInsecureCerts"] = true
		case "--proxy-server":
			proxy := map[string]any{"proxyType": "manual", "noProxy": []string{"localhost", "127.0.0.1", "::1"}}
			if socks, ok := strings.CutPrefix(value, "socks5://"); ok {
				proxy["socksProxy"], proxy["socksVersion"] = socks, 5
			} else {
				proxy["httpProxy"] = strings.TrimPrefix(value, "http://")
				proxy["sslProxy"] = proxy["httpProxy"]
			}
			capabilities["proxy"] = proxy
		default:
			others = append(others, arg)
		}
	}
	return others
}
