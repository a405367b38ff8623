#!/bin/bash
# Adds the NuGet package in the folder $1 to a new project outside the checkout, and runs its README's
# example there against $FOOTING_BINARY.
set -euo pipefail
: "${FOOTING_BINARY:?must name the daemon}"
client=$(cd "$(dirname "$0")/.." && pwd)
packages=$(cd "$1" && pwd)
work=$(mktemp -d)
daemon=
trap '[ -z "$daemon" ] || kill "$daemon"; rm -rf "$work"' EXIT

# The first block of the language $1 in the page $2.
block() {
    awk -v fence='```'"$1" '/^```/ && inside {exit} inside {print} $0 == fence {inside = 1}' "$2"
}

cmp <(block csharp "$client/README.md") <(block csharp "$client/../../docs/csharp.md")
version=$("$FOOTING_BINARY" --version)
cd "$work"
block csharp "$client/README.md" >Program.cs
# The package is unpacked here, so that no earlier build of its version stands in for it. The rest are in the usual cache.
cat >Game.csproj <<END
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net\$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <LangVersion>9</LangVersion>
    <UseAppHost>false</UseAppHost>
    <NuGetAudit>false</NuGetAudit>
    <RestorePackagesPath>packages</RestorePackagesPath>
    <RestoreSources>$packages;${NUGET_PACKAGES:-$HOME/.nuget/packages}</RestoreSources>
  </PropertyGroup>
  <ItemGroup><PackageReference Include="Footing" Version="${version#footing }" /></ItemGroup>
</Project>
END
dotnet build --disable-build-servers -v quiet -o game >build.log || { cat build.log; exit 1; }

unset FOOTING_TOKEN
exec 3< <(exec "$FOOTING_BINARY" serve "$client/../../configs/demo.json" --listen 127.0.0.1:0 --admin 127.0.0.1:0 --log-level warning)
daemon=$!
read -r -t 60 _ rpc _ <&3
FOOTING_ADDRESS=${rpc#rpc=} timeout 60 dotnet game/Game.dll | diff <(block text "$client/README.md") -
echo "The NuGet package runs its example."
