about: Unity games
marks: [ProjectSettings]
priority: 3
skip: [/Library/, /Temp/, /Logs/, obj/, /Build/, /Builds/, /UserSettings/, /ProjectSettings/, "*.meta", "*.unity", "*.prefab", "*.asset", "*.mat", "*.anim", "*.csproj", "*.sln"]
extensions: [cs]
# Unity's tests run inside the editor, whose path differs on every machine.
verify: []
example: Assets/Greeter.cs
