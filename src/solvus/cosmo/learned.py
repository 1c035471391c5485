"""Sigma profiles from a graph network that was distilled from xTB surfaces."""

from collections.abc import Sequence

import numpy as np
from rdkit import Chem

from solvus.chemistry.graphs import to_graphs
from solvus.cosmo.profiles import Profiles, assemble_profiles
from solvus.cosmo.scope import reason_out_of_scope
from solvus.cosmo.shipped import blocks, run_shipped

SURFACE_NETWORK = "cosmo_surface"


def learned_profiles(molecules: Sequence[Chem.Mol]) -> Profiles:
    profiles = Profiles.missing([reason_out_of_scope(molecule) for molecule in molecules])
    for rows in blocks(np.flatnonzero([reason is None for reason in profiles.reasons])):
        graphs = to_graphs([molecules[row] for row in rows])
        histograms, volumes = run_shipped(SURFACE_NETWORK, graphs)
        block = assemble_profiles(graphs, histograms, np.bincount(graphs.owners, volumes))
        profiles.histograms[rows] = block.histograms
        profiles.contacts[rows] = block.contacts
        profiles.volumes[rows] = block.volumes
    return profiles
