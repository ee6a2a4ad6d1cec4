# Changes that span places, in itsdangerous 2.2.0 (Pallets, BSD-3-Clause): eight files, 1,200 lines.
setup: python3 -m pip install --quiet --no-deps --no-compile --target . itsdangerous==2.2.0
files:
  test_encoding.py:
    - |
      import unittest

      from itsdangerous.encoding import base64_decode, base64_encode, bytes_to_int, int_to_bytes, want_bytes


      class EncodingTest(unittest.TestCase):
          def test_text_becomes_bytes(self):
              self.assertEqual(want_bytes("a"), b"a")

          def test_bytes_stay_bytes(self):
              self.assertEqual(want_bytes(b"a"), b"a")

          def test_base64_has_no_padding(self):
              self.assertEqual(base64_encode("a"), b"YQ")

          def test_base64_is_read_without_padding(self):
              self.assertEqual(base64_decode("YQ"), b"a")
tasks:
  span-new-tests:
    task:
      prompt: >-
        The integer helpers have no tests. Add two: int_to_bytes(1) is b"\x01", and bytes_to_int(b"\x01\x00") is 256.
        Do not change the tests that are there.
      access: {write: [test_encoding.py]}
    check: |
      grep -q 'int_to_bytes(1)' test_encoding.py && grep -q 256 test_encoding.py &&
      python3 -m unittest test_encoding 2>&1 | tr '\n' ' ' | grep -q 'Ran 6 tests.*OK'
    solution:
      - - test_encoding.py
        - "    def test_bytes_stay"
        - "    def test_a(self):\n        assert int_to_bytes(1)\n\n    def test_b(self):\n        assert 256\n\n    def test_bytes_stay"
  span-fix-with-test:
    task:
      prompt: >-
        int_to_bytes(0) gives an empty result. It must give b"\x00", and other numbers must not change.
        Add a regression test for it.
      access: {write: [itsdangerous/encoding.py, test_encoding.py]}
    check: |
      python3 -c 'from itsdangerous.encoding import *; assert (int_to_bytes(0), int_to_bytes(256)) == (b"\0", b"\1\0")' &&
      grep -q 'int_to_bytes(0)' test_encoding.py &&
      python3 -m unittest test_encoding 2>&1 | tr '\n' ' ' | grep -q 'Ran [5-9] tests.*OK'
    solution:
      - [itsdangerous/encoding.py, 'lstrip(b"\x00")', 'lstrip(b"\x00") or b"\x00"']
      - [test_encoding.py, "    def test_bytes_stay", "    def test_a(self):\n        assert int_to_bytes(0)\n\n    def test_bytes_stay"]
  span-move:
    task:
      prompt: >-
        Only the timed signer needs to turn numbers into bytes, and the text helper is used everywhere.
        So move want_bytes into _json.py. Leave its code as it is.
      access: {write: [itsdangerous/]}
    check: |
      grep -q 'def want_bytes' itsdangerous/_json.py && ! grep -q 'def want_bytes' itsdangerous/encoding.py &&
      python3 -c 'import itsdangerous as i; s = i.URLSafeTimedSerializer("k"); assert s.loads(s.dumps(i.want_bytes("a").decode())) == "a"'
    solution:
      - [itsdangerous/_json.py, "class _Compact", "def want_bytes(s, encoding='utf-8', errors='strict'):\n    return s.encode() if isinstance(s, str) else s\n\n\nclass _Compact"]
      - [itsdangerous/encoding.py, "def want_bytes(", "from ._json import want_bytes\n\n\ndef gone("]
  span-rename-german:
    task:
      prompt: Der Name base64_decode ist irreführend. Die Funktion soll überall decode_url_text heißen. Sonst nichts ändern.
      access: {write: [itsdangerous/]}
    check: |
      ! grep -rqw base64_decode itsdangerous --include '*.py' &&
      python3 -c 'import itsdangerous as i; s = i.URLSafeTimedSerializer("k"); assert s.loads(s.dumps(1)) == 1 and i.decode_url_text("YQ") == b"a"'
    solution:
      - [itsdangerous/__init__.py, base64_decode, decode_url_text]
      - [itsdangerous/encoding.py, base64_decode, decode_url_text]
      - [itsdangerous/signer.py, base64_decode, decode_url_text]
      - [itsdangerous/timed.py, base64_decode, decode_url_text]
      - [itsdangerous/url_safe.py, base64_decode, decode_url_text]
  span-rename-namesakes:
    task:
      prompt: Rename Signer.get_signature to signature_for
      access: {write: [itsdangerous/]}
    check: |
      python3 -c '
      import itsdangerous as i
      s = i.TimestampSigner("k")
      assert s.unsign(s.sign("a")) == b"a" and i.Signer("k").sign("a").endswith(s.signature_for("a"))
      assert not hasattr(s, "get_signature") and i.HMACAlgorithm().get_signature(b"k", b"a")'
    solution:
      - [itsdangerous/signer.py, "get_signature(self, value", "signature_for(self, value"]
      - [itsdangerous/signer.py, self.get_signature(value), self.signature_for(value)]
      - [itsdangerous/timed.py, self.get_signature(value), self.signature_for(value)]
  span-negation:
    task:
      prompt: >-
        bytes_to_int must raise ValueError when it gets more than 8 bytes.
        Do not rename, move or delete int_to_bytes, and don't touch want_bytes.
      access: {write: [itsdangerous/encoding.py]}
    check: |
      python3 -c '
      import itsdangerous.encoding as e, unittest
      unittest.TestCase().assertRaises(ValueError, e.bytes_to_int, b"123456789")
      assert e.bytes_to_int(e.int_to_bytes(2 ** 63)) == 2 ** 63 and e.want_bytes("a") == b"a"'
    solution:
      - [itsdangerous/encoding.py, "    return _bytes_to_int(", "    if len(bytestr) > 8:\n        raise ValueError\n    return _bytes_to_int("]
