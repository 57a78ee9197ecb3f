"""Reads {"texts", "seconds"} as JSON, and prints what Presidio's pattern recognisers find and what a pass costs."""

import json
import sys
import time

import tldextract
from presidio_analyzer import predefined_recognizers as predefined

THRESHOLD = 0.4

# The bundled suffix list; by default tldextract downloads one.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

# Those for the types that are scored. They are called directly, so no language model is loaded or timed.
RECOGNISERS = [
    predefined.EmailRecognizer(),
    predefined.PhoneRecognizer(),
    predefined.CreditCardRecognizer(),
    predefined.IbanRecognizer(),
    predefined.IpRecognizer(),
    predefined.UsSsnRecognizer(),
    predefined.UsLicenseRecognizer(),
    predefined.UsPassportRecognizer(),
    predefined.ItFiscalCodeRecognizer(),
]


def scan(text):
    return [
        result
        for recogniser in RECOGNISERS
        for result in recogniser.analyze(text, recogniser.supported_entities, None)
        if result.score >= THRESHOLD
    ]


def finding_of(text, result):
    def utf16(index):
        return len(text[:index].encode("utf-16-le", "surrogatepass")) // 2

    return {"type": result.entity_type, "start": utf16(result.start), "end": utf16(result.end)}


asked = json.load(sys.stdin.buffer)
texts = asked["texts"]
# This pass is also the warm-up.
findings = [[finding_of(text, result) for result in scan(text)] for text in texts]
passes, started = 0, time.process_time()
while time.process_time() - started < asked["seconds"]:
    for text in texts:
        scan(text)
    passes += 1
json.dump({"findings": findings, "secondsPerPass": (time.process_time() - started) / passes}, sys.stdout)
