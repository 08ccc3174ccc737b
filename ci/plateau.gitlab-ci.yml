# A GitLab job that runs plateau. Include this file, extend .plateau, set PLATEAU_REPOSITORY to
# your clone of plateau, and build your program in before_script or an earlier job.
# ci/job lists the other variables. With `parallel: N`, each job runs its share of the workloads.
.plateau:
  image: debian:12
  variables:
    PLATEAU_REF: main
  script:
    - command -v git || { apt-get update && apt-get install --yes git ca-certificates; }
    - plateau_home=$(mktemp -d)
    - git clone --depth 1 --branch "$PLATEAU_REF" "${PLATEAU_REPOSITORY:?}" "$plateau_home/source"
    - command -v plateau || "$plateau_home/source/ci/install" "$plateau_home"
    - PATH="$PATH:$plateau_home/bin" "$plateau_home/source/ci/job"
  artifacts:
    when: always
    paths:
      - plateau-results/
    reports:
      junit: plateau-results/junit.xml
