# The container image's load test, and the check of its files.

.PHONY: loadtest check-containers

loadtest: ## Build the image and run the Compose load test; fails on a missed threshold
	@configs/load-test.sh

check-containers:
	@$(NEED) docker-compose python3 python3-setuptools
	@.ci/check-containers
