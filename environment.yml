# Everything that seqsweep needs to build, run and be tested, for a user without root. See docs/cluster.md.
name: seqsweep
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - openmpi=5
  - libboost-devel
  - libboost-mpi
  - eigen=3.4
  - hdf5=1.14
  - libhwy
  - openblas
  - tomlplusplus
  - cli11
  - fmt
  - nlohmann_json
  - xxhash
  - zlib
  - isa-l
  - icu
  - plotly
  # For scripts/test.
  - gtest
  - gmock
  - rapidcheck
  - pytest
  - h5py
  - scipy
  - scikit-learn<1.6 # The last with SAMME.R, which adaboost is checked against.
  - statsmodels
