# A cluster on this machine, the container image's load test, and the check of its files.

.PHONY: cluster loadtest check-containers

ETCD := $(or $(shell command -v etcd),$(CURDIR)/build/etcd/etcd)
$(CURDIR)/build/etcd/etcd:
	@configs/unpack-program.sh $@ etcd-server

cluster: $(BUILD)/footing $(ETCD) ## Run etcd and three nodes, and restart each in turn under bots
	@$(NEED) curl python3
	@configs/run-cluster.sh $< $(ETCD) "$(LEVEL)" $(FLAGS)

loadtest: ## Build the image and run the Compose load test; fails on a missed threshold
	@configs/load-test.sh

check-containers:
	@$(NEED) docker-compose python3 python3-setuptools
	@.ci/check-containers
