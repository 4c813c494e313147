# No file names are passed: a module is judged through its callers, and an edit in one file can cause a finding in another.
# The hooks always run: pre-commit matches no deleted file, and file() may read a file of any name.
- id: steadyplan
  name: Steadyplan
  description: Reports Terraform that replaces an EKS node group or shows a perpetual diff.
  entry: steadyplan check
  language: node
  always_run: true
  pass_filenames: false

- id: steadyplan-diff
  name: Steadyplan (what this commit does)
  description: Stops a commit that replaces or destroys an EKS node group, unless a comment accepts that.
  entry: steadyplan diff --base HEAD
  language: node
  always_run: true
  pass_filenames: false
