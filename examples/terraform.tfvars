cluster_name  = "shop"
node_role_arn = "arn:aws:iam::111122223333:role/shop-nodes"
subnet_ids    = ["subnet-0a1b2c3d", "subnet-4e5f6a7b"]
ssh_key       = ""
