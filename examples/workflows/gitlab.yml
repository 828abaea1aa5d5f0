# Copy to .gitlab-ci.yml, and set two CI/CD variables: WARPGAUGE_GIT_URL, where your copy of
# warpgauge lives, and a masked, protected HISTORY_TOKEN that may write to the repository.
variables:
  WARPGAUGE_CI_WORKER: my-worker
  WARPGAUGE_CI_OPTIONS: --ops axpy --sizes 2^20,2^26 --blocks 256
  WARPGAUGE_CI_CACHE: .warpgauge-cache

.kernels:
  tags: [gpu]
  image: nvidia/cuda:13.0.1-devel-ubuntu24.04
  cache:
    paths: [.warpgauge-cache]
  before_script:
    - command -v git || { apt-get update && apt-get install -y git; }
    - git clone --depth 1 -- "$WARPGAUGE_GIT_URL" .warpgauge
  artifacts:
    when: always
    paths: [warpgauge-results]
    reports:
      junit: warpgauge-results/verdict.xml

gate:
  extends: .kernels
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - WARPGAUGE_CI_BASE=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA} .warpgauge/scripts/ci gate

history:
  extends: .kernels
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # In the environment, so that the token is never written to the checkout's configuration.
    - export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.pushurl
    - export GIT_CONFIG_VALUE_0="https://oauth2:$HISTORY_TOKEN@$CI_SERVER_FQDN/$CI_PROJECT_PATH.git"
    - .warpgauge/scripts/ci history
