package cluster_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// certify writes a new certificate that vouches for itself to a file, and returns a server's options with it.
func (r *rig) certify(file string, address net.IP) *server.Options {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: file}, IPAddresses: []net.IP{address}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	r.write(file, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	return &server.Options{
		TLSConfig:  &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}},
		TLSTimeout: patience.Seconds(),
	}
}

func (r *rig) trusting(file string) string { return "ABASIM_CLUSTER_CA=" + r.path(file) + " " }

func TestTLS(t *testing.T) {
	r := newRig(t)
	url := r.standing(r.certify("own.pem", net.IPv4(127, 0, 0, 1)))
	r.certify("other.pem", net.IPv4(127, 0, 0, 1))
	r.refuses("abasim worker "+url, "certificate")
	r.refuses(r.trusting("other.pem")+"abasim worker "+url, "certificate in ABASIM_CLUSTER_CA")
	r.refuses(r.trusting("missing.pem")+"abasim worker "+url, r.path("missing.pem"))

	want := r.local(compareShop)
	r.start(r.trusting("own.pem") + "abasim worker " + url)
	r.start(r.trusting("own.pem") + compareShop + " --cluster " + url).gives(want)
}

func TestTLSRefusesACertificateForAnotherAddress(t *testing.T) {
	r := newRig(t)
	url := r.standing(r.certify("own.pem", net.IPv6loopback))
	r.refuses(r.trusting("own.pem")+"abasim worker "+url, "not 127.0.0.1")
}

func TestTLSNeverFallsBackToPlainText(t *testing.T) {
	r := newRig(t)
	url := r.standing(&server.Options{})
	r.certify("own.pem", net.IPv4(127, 0, 0, 1))
	r.refuses("abasim worker "+strings.Replace(url, "nats:", "tls:", 1), "secure connection not available")
	r.refuses(r.trusting("own.pem")+compareShop+" --cluster "+url, "secure connection not available")
}
