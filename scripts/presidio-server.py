"""Serves Presidio's analyzer on loopback, for development and tests. Start it through presidio.sh.

The presidio-analyzer package has no server. This one answers POST /analyze with the fields, shapes and statuses of the
official image, and like that image it takes one request at a time.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import tldextract
from presidio_analyzer import AnalyzerEngine, AnalyzerRequest, BatchAnalyzerEngine
from presidio_analyzer.nlp_engine import NlpEngineProvider

# Presidio checks e-mail addresses against the public suffix list, which tldextract would otherwise download.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

# The official image has these same settings, with the large model.
provider = NlpEngineProvider()
provider.nlp_configuration["models"] = [{"lang_code": "en", "model_name": "en_core_web_sm"}]
analyzer = BatchAnalyzerEngine(AnalyzerEngine(nlp_engine=provider.create_engine()))


def shown(finding):
    return {name: value for name, value in vars(finding).items() if name != "recognition_metadata"}


def analyze(body):
    """Returns the findings of a text, or one list of findings for each text of a list."""
    options = vars(AnalyzerRequest(body))
    for required in ("text", "language"):
        if not options[required]:
            raise ValueError(f"No {required} provided")
    text = options.pop("text")
    is_list = isinstance(text, list)
    texts = text if is_list else [text]
    results = analyzer.analyze_iterator(texts, batch_size=min(len(texts), 500), **options)
    findings = [[shown(finding) for finding in result] for result in results]
    return findings if is_list else findings[0]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.partition("?")[0] != "/analyze":
            return self.answer(404, {"error": "Not found"})
        try:
            if self.headers.get_content_type() != "application/json":
                raise ValueError("The request's Content-Type is not application/json")
            status, body = 200, analyze(json.loads(sent))
        except Exception as error:
            status, body = 400 if isinstance(error, TypeError) else 500, {"error": str(error)}
        self.answer(status, body)

    def answer(self, status, body):
        content = json.dumps(body, default=vars, sort_keys=True).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


class Server(HTTPServer):
    # Requests wait here for their turn, and the default of 5 would drop the connections of a burst.
    request_queue_size = 1024


server = Server(("127.0.0.1", int(sys.argv[1])), Handler)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
