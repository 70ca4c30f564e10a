import json
import os
import pickle
import random
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pandas as pd
import pytest
from conftest import CLI, command_line, tickets, topic_of

import fewlabel

MODEL = "Xenova/all-MiniLM-L6-v2"
pytestmark = pytest.mark.filterwarnings("ignore::fewlabel.FewlabelWarning")

# No word of these is in the tickets, so only an encoder can tell their topics.
UNSEEN = pd.DataFrame({"message": ["my payment and my bill", "the shipment of a package", "cannot log in"]})
TOPICS = ["billing", "delivery", "login"]


def test_an_encoder_by_name_works_in_every_job_with_no_node_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", "")
    df, options = pd.DataFrame(tickets(90)), {"text": "message", "embed": MODEL}
    model = fewlabel.learn(df, label="topic", form="model", out="m.json", **options).rule
    asked = fewlabel.ask(df, source=topic_of, budget=9, form="model", **options).rule
    fitted = pickle.loads(pickle.dumps(fewlabel.Classifier(**options).fit(df, df["topic"])))
    for one in (model, asked, fitted, fewlabel.load("m.json")):
        assert list(one.predict(UNSEEN)) == TOPICS
    assert list(model.apply(UNSEEN)["prediction"]) == TOPICS
    assert fewlabel.label(df, source=topic_of, accuracy=0.8, **options).certificate.verdict == "met"
    assert len(fewlabel.count(df, source=topic_of, budget=30, **options).shares) == 3
    audited = fewlabel.audit(model, df, source=topic_of, accuracy=0.8)
    assert fewlabel.verify(audited.journal, df, audited.rule)
    assert fewlabel.diff(model, asked, df).changed_rows == 0
    assert model.check(df)


def test_a_model_predicts_the_same_in_both_languages():
    if (
        not (CLI.parents[1] / "node_modules/@huggingface/transformers").exists()
        and "FEWLABEL_REQUIRE_ALL" not in os.environ
    ):
        pytest.skip("the command line needs the optional package @huggingface/transformers")
    draw, words = random.Random(0), ["naïve", "PAYMENT", "东京", "box", "🙂", "log-in", "don't", "€5", "a" * 200]
    later = pd.DataFrame({"message": [" ".join(draw.choices(words, k=draw.choice([1, 3, 9, 90]))) for _ in range(200)]})
    later.to_csv("later.csv", index=False)
    df = pd.DataFrame(tickets(90))
    df.to_csv("in.csv", index=False)
    fewlabel.learn(df, text="message", label="topic", form="model", embed=MODEL, out="python.json")
    command_line(f"learn in.csv --text message --label topic --form model --embed {MODEL} --out node.json")
    for path in ("python.json", "node.json"):
        command_line(f"apply {path} later.csv --embed {MODEL} --out out.csv")
        predicted = fewlabel.load(path, embed=MODEL).predict(later)
        assert predicted.nunique() == 3
        assert (predicted == pd.read_csv("out.csv")["prediction"]).mean() >= 0.995


def test_a_name_in_a_file_is_never_fetched_or_taken_for_a_path():
    df = pd.DataFrame(tickets(30))
    fewlabel.learn(df, text="message", label="topic", form="model", embed=MODEL, out="m.json")
    for name in ("nobody/nothing", ".", "../.."):
        Path("other.json").write_text(Path("m.json").read_text().replace(MODEL, name))
        with pytest.raises(fewlabel.InputError, match="Give it with `embed`"):
            fewlabel.load("other.json").predict(df)


def test_a_missing_extra_or_a_folder_with_no_model_is_explained(monkeypatch):
    df = pd.DataFrame(tickets(30))
    with pytest.raises(fewlabel.InputError, match="whole copies of"):
        fewlabel.learn(df, text="message", label="topic", embed=".")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(fewlabel.InputError, match=r"fewlabel\[embed\]"):
        fewlabel.learn(df, text="message", label="topic", embed="nobody/nothing")


class Service(BaseHTTPRequestHandler):
    def do_HEAD(self):
        """As a hub, it has no file."""
        self.server.asked.append(self.path)
        self.send_response(404)
        self.send_header("x-error-code", "EntryNotFound")
        self.end_headers()

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
        body = json.dumps({"data": [{"index": at, "embedding": [len(text), 1]} for at, text in enumerate(texts)]})
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())


@pytest.fixture(params=["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def server(request, monkeypatch):
    """Its certificate is from an authority that only one of Python's variables names."""
    new_key = "openssl req -x509 -newkey rsa:2048 -nodes -days 1"
    own = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE -CA ca.pem -CAkey ca.key"
    for words in ("-subj /CN=ca -keyout ca.key -out ca.pem", f"-subj /CN=own -keyout own.key -out own.pem {own}"):
        subprocess.run(f"{new_key} {words}".split(), check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("own.pem", "own.key")
    for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "DENO_CERT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(request.param, os.path.abspath("ca.pem"))
    monkeypatch.setenv("FEWLABEL_CACHE", os.path.abspath("cache"))
    with HTTPServer(("127.0.0.1", 0), Service) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url, server.asked = f"https://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_service_is_trusted_by_the_authority_that_pythons_variables_name(server):
    options = {"embed": "lengths", "embed_url": f"{server.url}/v1"}
    learned = fewlabel.learn(pd.DataFrame(tickets(30)), text="message", label="topic", **options)
    assert sorted(learned.rule.classes) == TOPICS


def test_the_hub_is_trusted_by_that_authority_too(server):
    # The hub's library reads its address once in a process.
    program = "from fewlabel._encoder import NamedEncoder; NamedEncoder('some/model')(['a'])"
    environment = {**os.environ, "HF_ENDPOINT": server.url, "HF_HOME": os.path.abspath("hub"), "HF_HUB_OFFLINE": "0"}
    errors = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True).stderr
    assert "/some/model/resolve/main/config.json" in server.asked, errors
