"""What the page does with files, without a browser: its requests, through JavaScript's JSON."""

import base64
import io
import json
import zipfile

from fastapi.encoders import jsonable_encoder

from tilelab._web.routes import files as routes


def as_javascript(value, key=None):
    """Numbers are doubles, but for long seeds, and keys that are indexes come first."""
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: (0, int(key)) if key.isdecimal() else (1, 0))
        return {key: as_javascript(value[key], key) for key in keys}
    if isinstance(value, list):
        return [as_javascript(item) for item in value]
    if type(value) not in (int, float):
        return value
    if key == "seed" and value >= 2**53:
        return str(value)
    return int(float(value)) if float(value).is_integer() and abs(value) < 1e21 else float(value)


def _call(route, model, **body):
    answer = route(model.model_validate_json(json.dumps(body)))
    return as_javascript(jsonable_encoder(answer))


def opened(files, **how):
    """The answer for {name: text or bytes}, with a board for each size, as Design has it."""
    contents = {name: c.encode() if isinstance(c, str) else c for name, c in files.items()}
    listed = [{"name": n, "base64": base64.b64encode(c).decode()} for n, c in contents.items()]
    answer = _call(routes.open_files, routes.OpenRequest, files=listed, **how)
    for origin in answer["levels"]:
        if size := origin["level"].pop("size", None):
            origin["level"]["board"] = [["?"] * size[1] for _ in range(size[0])]
    return answer


def downloaded(levels, pack=None):
    answer = _call(routes.download, routes.DownloadRequest, levels=levels, pack=pack)
    return answer["file"], base64.b64decode(answer["base64"])


def as_text(origin):
    return _call(routes.text, routes.Origin, **origin)["text"]


def applied(text, origin):
    return origin | _call(routes.apply, routes.ApplyRequest, text=text, source=origin["source"])


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}
