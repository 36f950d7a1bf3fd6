# conda supplies Python; the libraries are the same pinned ones that `make` installs, with JupyterLab.
name: elm-replication
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - pip:
      - --constraint requirements.txt
      - --editable .[dev,lab]
