about: C# and .NET
marks: ["*.sln", "*.slnx", "*.csproj"]
priority: 2
skip: [bin/, obj/, packages/, TestResults/]
extensions: [cs]
caches: [~/.nuget, ~/.local/share/NuGet, ~/.dotnet, $NUGET_PACKAGES]
verify:
  # `dotnet test` builds only the test projects, and in Microsoft.Testing.Platform mode it has no `--nologo`.
  - {run: dotnet build --nologo && dotnet test --no-build, when: "*.sln"}
  - {run: dotnet build --nologo && dotnet test --no-build, when: "*.slnx"}
  - {run: dotnet build --nologo && dotnet test --no-build, when: "*.csproj"}
example: Greeter.cs
