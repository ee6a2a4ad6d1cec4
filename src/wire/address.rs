//! A server's address, in every form that `OLLAMA_HOST` takes.

use std::fmt;
use std::net::IpAddr;

use reqwest::Url;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address(Url);

impl Address {
    /// `bare_port` applies when neither a scheme nor a port is given.
    pub fn parse(written: &str, bare_port: u16) -> Result<Self, String> {
        let text = written.trim().trim_matches(['"', '\'']).trim();
        let (scheme, rest, default_port) = match text.split_once("://") {
            None => ("http", text, bare_port),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("http") => ("http", rest, 80),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("https") => ("https", rest, 443),
            Some((scheme, _)) => return Err(format!("`{scheme}` is neither http nor https")),
        };
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let as_ip = |host: &str| host.trim_matches(['[', ']']).parse::<IpAddr>().ok();
        let (host, port) = authority.rsplit_once(':').filter(|_| as_ip(authority).is_none()).unwrap_or((authority, ""));
        // An address to listen on everywhere means this machine to a client.
        let host = match as_ip(host) {
            Some(IpAddr::V6(ip)) if ip.is_unspecified() => "[::1]".to_owned(),
            Some(IpAddr::V6(ip)) => format!("[{ip}]"),
            Some(ip) if ip.is_unspecified() => "127.0.0.1".to_owned(),
            None if host.is_empty() => "127.0.0.1".to_owned(),
            // A URL would read these digits as an IP address, and send the code there.
            None if host.chars().all(|c| c.is_ascii_digit() || c == '.') => {
                return Err(format!("`{host}` is not a host; a port alone is written `:{host}`"));
            }
            _ => host.to_owned(),
        };
        let port = port.parse::<u16>().unwrap_or(default_port);
        let url = format!("{scheme}://{host}:{port}/{}", path.trim_matches('/'));
        Url::parse(&url).map(Self).map_err(|error| error.to_string())
    }

    pub fn url(&self, endpoint: &str) -> String {
        format!("{}/{endpoint}", self.0.as_str().trim_end_matches('/'))
    }

    /// OpenAI-style addresses are given with and without `/v1`.
    pub fn without_version(mut self) -> Self {
        let path = self.0.path().trim_end_matches("/v1").to_owned();
        self.0.set_path(&path);
        self
    }

    pub fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }

    pub fn is_this_machine(&self) -> bool {
        let host = self.0.host_str().unwrap_or("");
        host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    }

    pub fn is_ollama_cloud(&self) -> bool {
        self.0.host_str().is_some_and(|host| format!(".{}", host.trim_end_matches('.')).ends_with(".ollama.com"))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = self.0.clone();
        _ = shown.set_password(None);
        out.write_str(shown.as_str().trim_end_matches('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::Address;

    #[test]
    fn every_form_of_ollama_host_is_read_as_ollama_reads_it() {
        for (written, meant) in [
            ("", "http://127.0.0.1:11434"),
            ("box", "http://box:11434"),
            (" ' box:1234 ' ", "http://box:1234"),
            (":1234", "http://127.0.0.1:1234"),
            ("http://box", "http://box"),
            ("https://box/pre/", "https://box/pre"),
            ("::1", "http://[::1]:11434"),
            ("[::1]", "http://[::1]:11434"),
            ("[::1]:99", "http://[::1]:99"),
            ("0.0.0.0", "http://127.0.0.1:11434"),
            ("[::]", "http://[::1]:11434"),
            ("box:99999", "http://box:11434"),
            ("http://box:x", "http://box"),
        ] {
            assert_eq!(Address::parse(written, 11434).unwrap().to_string(), meant, "{written}");
        }
        assert!(Address::parse("1234", 11434).unwrap_err().contains("`:1234`"));
        assert!(Address::parse("ollama.com", 11434).unwrap().is_ollama_cloud());
    }
}
