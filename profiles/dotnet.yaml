about: C# and .NET
marks: ["*.sln", "*.slnx", "*.csproj"]
priority: 2
skip: [bin/, obj/, packages/, TestResults/]
caches: [~/.nuget/packages, ~/.local/share/NuGet]
verify:
  - {run: dotnet test --nologo, when: "*.sln"}
  - {run: dotnet test --nologo, when: "*.slnx"}
  - {run: dotnet build --nologo, when: "*.csproj"}
example: Greeter.cs
