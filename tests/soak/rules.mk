# The soak is one of the tests against the daemon, so `make test` runs a few seconds of it.

MINUTES ?= 20

.PHONY: soak
soak: ## Keep a daemon busy for MINUTES=20 while checking it; SEED=number varies the run
	@FOOTING_SOAK_MINUTES=$(MINUTES) FOOTING_SOAK_SEED=$(SEED) $(MAKE) e2e ONLY='soak/*'
