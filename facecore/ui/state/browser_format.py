"""What a browser keeps of a visitor's people. All that comes back from it may be anything.

Format 2 is a record for each entry: the byte 2, a nonce of 12 bytes, and then, under AES-256-GCM
with the record's id as associated data, a line of JSON followed by the files of its faces.
Format 1 was one record for all: a line of JSON and 92x112 grey crops, masked with SHAKE-256.
"""

import hashlib
import io
import json
import secrets
from dataclasses import replace
from weakref import WeakValueDictionary

import numpy as np
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from facecore.data.face import STANDARD_SHAPE, Face
from facecore.errors import FacecoreError
from facecore.loading.naming import clean_name
from facecore.photos.cropping import stored_face
from facecore.ui.state.album import Entry

FORMAT = b"\x02"
NONCE_BYTES = 12
_MALFORMED = (InvalidTag, ValueError, TypeError, LookupError, AttributeError, RecursionError)

# A browser's tabs, and its sessions before and after a reload, share their faces: these then
# count once against the memory limit, and are described once. Only the key's holder finds them.
_in_memory: WeakValueDictionary[tuple[str, bytes], Face] = WeakValueDictionary()


def new_key() -> str:
    return secrets.token_hex(32)


def seal(key: str, entry_id: str, entry: Entry) -> bytes:
    faces = list(dict.fromkeys(filter(None, (*entry.candidates, entry.face))))
    files = [face.file_bytes() for face in faces]
    for face, content in zip(faces, files, strict=True):
        _in_memory[key, hashlib.sha256(content).digest()] = face
    header = {name: getattr(entry, name) for name in ("file", "person", "group", "held_out")} | {
        "faces": [[len(content), *face.box] for face, content in zip(faces, files, strict=True)],
        "chosen": faces.index(entry.face) if entry.face else None,
    }
    nonce, plain = secrets.token_bytes(NONCE_BYTES), [json.dumps(header).encode(), b"\n", *files]
    return FORMAT + nonce + _cipher(key).encrypt(nonce, b"".join(plain), entry_id.encode())


def unseal(key: str, entry_id: str, record: bytes) -> Entry | None:
    """What `seal` sealed, or None if any byte of the key, the id or the record has changed."""
    nonce, sealed = record[1 : 1 + NONCE_BYTES], record[1 + NONCE_BYTES :]
    if record[:1] != FORMAT:
        return None
    try:
        plain = io.BytesIO(_cipher(key).decrypt(nonce, sealed, entry_id.encode()))
        header = json.loads(plain.readline())
        faces = tuple(_face(key, plain.read(size), box) for size, *box in header["faces"])
        return Entry(
            _text(header["file"]),
            None if header["chosen"] is None else faces[header["chosen"]],
            clean_name(header["person"]),
            _text(header["group"]),
            faces if len(faces) > 1 else (),
            bool(header["held_out"]),
        )
    except (*_MALFORMED, FacecoreError):
        return None


def unseal_format_1(key: str, record: bytes) -> list[Entry]:
    """The people of such a copy, or none if it cannot be read."""
    try:
        stream = np.frombuffer(hashlib.shake_256(key.encode()).digest(len(record)), np.uint8)
        line, _, pixels = (np.frombuffer(record, np.uint8) ^ stream).tobytes().partition(b"\n")
        header = json.loads(line)
        crops = np.frombuffer(pixels, np.uint8).reshape(-1, *STANDARD_SHAPE)
        return [
            Entry(_text(file), Face.of_crop(crop.copy()), clean_name(person))
            for file, crop, person in zip(header["files"], crops, header["labels"], strict=True)
        ]
    except _MALFORMED:
        return []


def _cipher(key: str) -> AESGCM:
    return AESGCM(hashlib.sha256(key.encode()).digest())


def _text(value: str) -> str:
    return value[:1000].encode(errors="replace").decode()


def _face(key: str, content: bytes, box: list[int]) -> Face:
    mark = key, hashlib.sha256(content).digest()
    if (face := _in_memory.get(mark)) is None:
        x, y, width, height = map(int, box)
        face = _in_memory[mark] = replace(stored_face(content), box=(x, y, width, height))
    return face
