# cloudposse/label/null 0.25.0, which names and tags Cloud Posse's node groups. An input wins over the context.

variable "enabled" { default = null }
variable "namespace" { default = null }
variable "tenant" { default = null }
variable "environment" { default = null }
variable "stage" { default = null }
variable "name" { default = null }
variable "delimiter" { default = null }
variable "attributes" { default = null }
variable "tags" { default = null }
variable "label_order" { default = null }
variable "regex_replace_chars" { default = null }
variable "id_length_limit" { default = null }
variable "label_key_case" { default = null }
variable "label_value_case" { default = null }
variable "labels_as_tags" { default = null }
variable "context" {
  default  = {}
  nullable = false
}

locals {
  given = {
    enabled             = var.enabled != null ? var.enabled : lookup(var.context, "enabled", true)
    namespace           = var.namespace != null ? var.namespace : lookup(var.context, "namespace", null)
    tenant              = var.tenant != null ? var.tenant : lookup(var.context, "tenant", null)
    environment         = var.environment != null ? var.environment : lookup(var.context, "environment", null)
    stage               = var.stage != null ? var.stage : lookup(var.context, "stage", null)
    name                = var.name != null ? var.name : lookup(var.context, "name", null)
    delimiter           = var.delimiter != null ? var.delimiter : lookup(var.context, "delimiter", null)
    label_order         = var.label_order != null ? var.label_order : lookup(var.context, "label_order", null)
    regex_replace_chars = var.regex_replace_chars != null ? var.regex_replace_chars : lookup(var.context, "regex_replace_chars", null)
    id_length_limit     = var.id_length_limit != null ? var.id_length_limit : lookup(var.context, "id_length_limit", null)
    label_key_case      = var.label_key_case != null ? var.label_key_case : lookup(var.context, "label_key_case", null)
    label_value_case    = var.label_value_case != null ? var.label_value_case : lookup(var.context, "label_value_case", null)
    tags                = merge(lookup(var.context, "tags", null), var.tags, {})
    attributes          = compact(distinct(concat(coalesce(lookup(var.context, "attributes", null), []), coalesce(var.attributes, []))))

    # The first label of a chain decides this for all the rest.
    labels_as_tags = try(contains(var.context.labels_as_tags, "unset"), true) ? try(coalesce(var.labels_as_tags), ["default"]) : var.context.labels_as_tags
  }

  delimiter  = local.given.delimiter == null ? "-" : local.given.delimiter
  forbidden  = coalesce(local.given.regex_replace_chars, "/[^-a-zA-Z0-9]/")
  value_case = coalesce(local.given.label_value_case, "lower")
  key_case   = coalesce(local.given.label_key_case, "title")
  order      = try(length(local.given.label_order), 0) > 0 ? local.given.label_order : ["namespace", "environment", "stage", "name", "attributes"]

  words = merge(
    { for label in ["namespace", "tenant", "environment", "stage", "name"] : label => [local.given[label] == null ? "" : local.given[label]] },
    { attributes = local.given.attributes },
  )
  labels = {
    for label, words in local.words : label => join(local.delimiter, distinct(compact([
      for word in [for raw in words : replace(raw, local.forbidden, "")] :
      local.value_case == "lower" ? lower(word) : local.value_case == "upper" ? upper(word) : local.value_case == "title" ? title(lower(word)) : word
    ])))
  }

  # An id over the limit is cut short, and ends in five characters of its hash.
  whole_id = join(local.delimiter, compact([for label in local.order : local.labels[label]]))
  limit    = coalesce(local.given.id_length_limit, 0)
  room     = local.limit - 5 - length(local.delimiter)
  stem     = local.room > 0 ? "${trimsuffix(substr(local.whole_id, 0, local.room), local.delimiter)}${local.delimiter}" : ""
  hash     = local.value_case == "upper" ? upper(md5(local.whole_id)) : local.value_case == "title" ? title(md5(local.whole_id)) : md5(local.whole_id)
  id       = local.limit == 0 || length(local.whole_id) <= local.limit ? local.whole_id : substr("${local.stem}${replace(local.hash, local.forbidden, "")}", 0, local.limit)

  label_tags = {
    for label, value in merge(local.labels, { name = local.id }) :
    (local.key_case == "upper" ? upper(label) : local.key_case == "lower" ? label : title(label)) => value
    if value != "" && (contains(local.given.labels_as_tags, "default") || contains(local.given.labels_as_tags, label))
  }
}

output "context" { value = local.given }
output "enabled" { value = local.given.enabled }
output "id" { value = local.given.enabled ? local.id : "" }
output "tags" { value = local.given.enabled ? merge(local.label_tags, local.given.tags) : {} }
output "delimiter" { value = local.given.enabled ? local.delimiter : "" }
output "namespace" { value = local.given.enabled ? local.labels.namespace : "" }
output "tenant" { value = local.given.enabled ? local.labels.tenant : "" }
output "environment" { value = local.given.enabled ? local.labels.environment : "" }
output "stage" { value = local.given.enabled ? local.labels.stage : "" }
output "name" { value = local.given.enabled ? local.labels.name : "" }
