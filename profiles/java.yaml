about: Java and Kotlin with Maven or Gradle
marks: [pom.xml, build.gradle, build.gradle.kts]
priority: 2
skip: [target/, build/, /out/, .gradle/]
caches: [~/.m2/repository, ~/.m2/wrapper, ~/.gradle/caches, ~/.gradle/daemon, ~/.gradle/native, ~/.gradle/wrapper, ~/.gradle/workers, ~/.gradle/notifications, ~/.gradle/.tmp]
verify:
  - {run: mvn -q test, when: pom.xml}
  - {run: ./gradlew test --console=plain, on_windows: '.\gradlew.bat test --console=plain', when: gradlew, defines_command: true}
  - {run: gradle test --console=plain, when: build.gradle}
  - {run: gradle test --console=plain, when: build.gradle.kts}
example: Greeter.java
