# Add to .gitlab-ci.yml, and replace the address of reconciler. Pin @main to a commit you trust.
# For the status and the comment, set the masked variable RECONCILER_FORGE_TOKEN to a project access
# token with the Developer role and the api scope. CI_JOB_TOKEN cannot write them.
reconciler-check:
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  # One run at a time for each merge request, so that two never both create the comment.
  resource_group: reconciler-$CI_MERGE_REQUEST_IID
  timeout: 15 minutes
  variables:
    GIT_DEPTH: "0"
    TARGET: $CI_MERGE_REQUEST_TARGET_BRANCH_NAME
  script:
    - pip install --quiet git+https://YOUR-FORGE/YOUR-ORG/reconciler.git@main
    # A fork's pipeline must read the target branch and the state from the target project.
    - git remote set-url origin "${CI_REPOSITORY_URL%"$CI_PROJECT_PATH.git"}$CI_MERGE_REQUEST_PROJECT_PATH.git"
    - git fetch --quiet origin "+refs/heads/$TARGET:refs/remotes/origin/$TARGET"
    - reconciler check
