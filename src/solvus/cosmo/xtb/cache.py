"""xTB surfaces kept on disk, one small file a molecule."""

import hashlib
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from rdkit import Chem

from solvus.cosmo.surface import AtomProfiles, atom_profiles
from solvus.cosmo.xtb.route import xtb_surface
from solvus.errors import SolvusError
from solvus.files import replacing

_ROUTE_VERSION = 1  # raise it whenever a change to the route changes a surface
_UNREADABLE = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error)


def cached_atom_profiles(smiles: str, folder: Path | None) -> AtomProfiles:
    """Read a molecule's profiles from `folder`, or compute them and keep them there.

    The atoms are those of `Chem.MolFromSmiles(smiles)`, then its hydrogens. A damaged entry is
    computed again, and a folder that cannot be written to only costs time.
    """
    if folder is None:
        return atom_profiles(xtb_surface(Chem.MolFromSmiles(smiles)))
    digest = hashlib.sha256(f"{_ROUTE_VERSION} {smiles}".encode()).hexdigest()
    path = folder / f"{digest[:32]}.npz"
    with suppress(*_UNREADABLE), path.open("rb") as file, np.load(file) as kept:
        return AtomProfiles(
            kept["numbers"], kept["bonds"], kept["histograms"], float(kept["volume"])
        )
    profiles = cached_atom_profiles(smiles, None)
    with suppress(OSError, SolvusError):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, draft.open("wb") as output:
            np.savez_compressed(output, **vars(profiles))
    return profiles
