# The C# client's package and tests. Its linter is the compiler's analysis, whose warnings are errors.

CSHARP := clients/csharp
DOTNET  = DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 configs/with-tool.sh dotnet 10 dotnet-sdk

.PHONY: nuget-package csharp-test

nuget-package: ## Pack the C# client as build/Footing.VERSION.nupkg
	@$(DOTNET) dotnet pack $(CSHARP)/src --disable-build-servers -v quiet -o $(BUILD)

csharp-test: $(BUILD)/footing ## Test the C# client
	@+$(MAKE) -s $(ETCD)
	@ETCD=$(ETCD) FOOTING_BINARY=$(abspath $<) $(DOTNET) dotnet test $(CSHARP)/tests -c Release --disable-build-servers -v quiet \
	    --logger 'console;verbosity=minimal'

SLOW_TESTS += csharp-test
