"""Takes a made-up sample from its order to a published certificate, with the standard library alone.

Set ASSAY_URL, and a lab's ASSAY_API_KEY and ASSAY_API_SECRET. It adds records, so use a demo server.
"""

import hashlib
import hmac
import json
import os
import sys
import time
import uuid
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote_plus, urlencode
from urllib.request import Request, urlopen

URL = os.environ.get("ASSAY_URL", "http://127.0.0.1:8080").rstrip("/")
KEY = os.environ["ASSAY_API_KEY"]
SECRET = os.environ["ASSAY_API_SECRET"]
RETRIES = 4

RESULTS = {
    "categories": {
        "cannabinoids": {
            "info_fields": {"input_units": "mg/g", "report_units": "%"},
            "compounds": [
                {"name": "thca", "value": "213.45", "loq": "0.5"},
                {"name": "d9_thc", "value": "8.1", "loq": "0.5"},
            ],
        },
        "metals": {
            "info_fields": {"input_units": "ppb", "report_units": "ppm", "digits": 3},
            "compounds": [{"name": "lead", "finding": "not_detected", "lod": "5", "limit": "500"}],
        },
    }
}


class Refusal(Exception):
    """The server answered, and said no."""


def signed(method, path, fields, headers):
    """The given headers, whose names are in lower case, with those that authenticate the request."""
    headers = {**headers, "x-service-timestamp": str(int(time.time()))}
    pairs = [*sorted(headers.items()), *sorted(fields.items()), ("api_key", KEY)]
    text = quote_plus(method + path) + "&" + urlencode(pairs)
    digest = hmac.new(SECRET.encode(), text.encode(), hashlib.sha256).hexdigest()
    signature = f"SVC0-HMAC-SHA256:{';'.join(sorted(headers))}:{digest}"
    return {**headers, "x-service-apikey": KEY, "x-service-signature": signature}


def call(method, path, if_match=None, **fields):
    """Gives the answer's JSON and its ETag. Every try has the same idempotency key, so a write happens once."""
    headers = {"if-match": if_match} if if_match else {}
    if method == "GET":
        url, body = f"{URL}{path}?{urlencode(fields)}", None
    else:
        url, body = URL + path, urlencode(fields).encode()
        headers["idempotency-key"] = str(uuid.uuid4())

    for tries in range(RETRIES + 1):
        wait = 2**tries
        try:
            request = Request(url, body, signed(method, path, fields, headers), method=method)
            with urlopen(request, timeout=60) as response:
                return json.load(response), response.headers["ETag"]
        except HTTPError as error:
            if error.code not in (429, 502, 503, 504):
                raise Refusal("{error_code}: {error_message}".format(**json.load(error))) from None
            if tries == RETRIES:
                raise
            wait = int(error.headers.get("Retry-After", wait))
        except (OSError, HTTPException):
            if tries == RETRIES:
                raise
        time.sleep(wait)


def order_sample():
    answer, _ = call("POST", "/v0/labs/clients", name="Example Farm (made up)")
    order = {"client_id": answer["client"]["id"], "status_id": 3, "samples": [{"name": "Harvest 12", "type_id": 1}]}
    answer, _ = call("POST", "/v0/labs/order", order=json.dumps(order))
    return answer["order"]["samples"][0]["id"]


def submit_and_publish(sample_id):
    path = f"/v0/labs/sample/{sample_id}"
    answer, etag = call("POST", f"{path}/test_results", test_results=json.dumps(RESULTS))
    for warning in answer["warnings"]:
        print(f"Warning: {warning['message']}")

    # With the ETag, exactly this draft is published, or nothing is.
    call("POST", f"{path}/publish", if_match=etag)
    sample = call("GET", path)[0]["sample"]
    totals = sample["lab_data"]["categories"]["cannabinoids"]["totals"]
    thc = next(total["report"] for total in totals if total["name"] == "total_thc")
    print(f"Published {sample_id}: total THC {thc['text']} {thc['units']}")

    coa = sample["coa"]
    with urlopen(coa["url"], timeout=60) as response:
        Path(coa["filename"]).write_bytes(response.read())
    print(f"Saved {coa['filename']}")


if __name__ == "__main__":
    try:
        submit_and_publish(order_sample())
    except Refusal as refusal:
        sys.exit(str(refusal))
