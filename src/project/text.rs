//! Source files as text, in a way that gives the same bytes back.

use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::RelPath;
use crate::error::Problem;
use crate::limits;

/// A byte that is not UTF-8 travels as this private-use character plus its value.
const RAW_BYTE_BASE: u32 = 0x10_FF00;

pub fn is_raw_byte(c: char) -> bool {
    c as u32 >= RAW_BYTE_BASE + 0x80
}

#[derive(Clone, Copy, Debug)]
pub struct Format {
    encoding: &'static Encoding,
    has_bom: bool,
}

impl Format {
    pub fn for_new_file(encoding: Option<&'static Encoding>) -> Self {
        Self { encoding: encoding.unwrap_or(UTF_8), has_bom: false }
    }

    pub fn name(self) -> &'static str {
        self.encoding.name()
    }

    /// `None` when the encoding lacks one of the characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = format!("{}{text}", if self.has_bom { "\u{feff}" } else { "" });
        if self.encoding == UTF_16LE {
            Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
        } else if self.encoding == UTF_16BE {
            Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
        } else if self.encoding == UTF_8 {
            let mut bytes = Vec::with_capacity(text.len());
            for c in text.chars() {
                if is_raw_byte(c) {
                    bytes.push((c as u32 - RAW_BYTE_BASE) as u8);
                } else {
                    bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
                }
            }
            Some(bytes)
        } else {
            let (bytes, _, lacks_one) = self.encoding.encode(&text);
            (!lacks_one).then(|| bytes.into_owned())
        }
    }
}

#[derive(Clone, Debug)]
pub struct Text {
    pub bytes: Vec<u8>,
    /// Without the BOM, and with the file's own line ends.
    pub text: String,
    pub format: Format,
}

impl Text {
    pub fn decode(bytes: Vec<u8>, setting: Option<&'static Encoding>, path: &RelPath) -> Result<Self, Problem> {
        let (encoding, bom) = Encoding::for_bom(&bytes).unwrap_or((setting.unwrap_or(UTF_8), 0));
        let format = Format { encoding, has_bom: bom > 0 };
        let text = match &bytes[bom..] {
            body if encoding == UTF_8 => keeping_raw_bytes(body),
            body => encoding.decode_without_bom_handling(body).0.into_owned(),
        };
        if text.contains('\0') {
            return Err(Problem::new(format!("{path} is not a text file"))
                .cure("Leave it out of the task. UTF-16 needs a BOM, or `encoding: utf-16le` in inlane.yaml."));
        }
        if encoding != UTF_8 && format.encode(&text).as_ref() != Some(&bytes) {
            return Err(Problem::new(format!("{path} is not valid {}", encoding.name()))
                .cure("Correct `encoding` in inlane.yaml, or save the file as UTF-8."));
        }
        Ok(Self { bytes, text, format })
    }
}

fn keeping_raw_bytes(bytes: &[u8]) -> String {
    let stand_in = |byte: &u8| char::from_u32(RAW_BYTE_BASE + u32::from(*byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if is_raw_byte(c) {
                text.extend(c.encode_utf8(&mut [0; 4]).as_bytes().iter().filter_map(stand_in));
            } else {
                text.push(c);
            }
        }
        text.extend(chunk.invalid().iter().filter_map(stand_in));
    }
    text
}

/// Reads a task or settings file, from standard input when `path` is `None`.
pub fn read_settings_text(path: Option<&Path>, name: &str) -> Result<String, Problem> {
    let most = limits::TASK_BYTES as u64 + 1;
    let mut bytes = Vec::new();
    match path {
        Some(path) => std::fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
        None => std::io::stdin().take(most).read_to_end(&mut bytes),
    }
    .map_err(|cause| Problem::new(format!("cannot read {name}: {cause}")))?;
    if bytes.len() > limits::TASK_BYTES {
        return Err(Problem::new(format!("{name} is larger than the limit of {} MiB", limits::TASK_BYTES >> 20))
            .cure("Put long text in a file of its own and list that under `read`."));
    }
    let (text, encoding, malformed) = UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        let line = text.split('\n').position(|line| line.contains(['\u{fffd}', '\0'])).unwrap_or(0) + 1;
        return Err(Problem::new(format!("{name}:{line}: not valid {}", encoding.name())).cure("Save it as UTF-8."));
    }
    Ok(text.into_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_set_encoding_refuses_characters_it_lacks() {
        let text = Text::decode(b"Gr\xf6\xdfe".to_vec(), Encoding::for_label(b"cp1252"), &RelPath::default()).unwrap();
        assert_eq!(text.text, "Größe");
        assert_eq!(text.format.encode("я"), None);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_bytes_come_back_the_same(
            start in prop::sample::select(vec![&b"a"[..], b"\xef\xbb\xbf", b"\xf4\x8f\xbe\x80"]),
            rest in prop::collection::vec(1u8.., 0..40),
        ) {
            let bytes = [start, &rest].concat();
            let text = Text::decode(bytes.clone(), None, &RelPath::default()).unwrap();
            prop_assert_eq!(text.format.encode(&text.text), Some(bytes));
        }
    }
}
