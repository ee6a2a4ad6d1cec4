about: Java and Kotlin with Maven or Gradle
marks: [pom.xml, build.gradle, build.gradle.kts]
priority: 2
skip: [target/, build/, /out/, .gradle/]
extensions: [java, kt, kts]
caches: [~/.m2/repository, ~/.m2/wrapper, ~/.gradle/caches, ~/.gradle/daemon, ~/.gradle/native, ~/.gradle/wrapper, ~/.gradle/workers, ~/.gradle/notifications, ~/.gradle/.tmp]
verify:
  - {run: ./mvnw -B -q test, on_windows: '.\mvnw.cmd -B -q test', when: mvnw, defines_command: true}
  - {run: mvn -B -q test, when: pom.xml}
  - {run: ./gradlew test --console=plain, on_windows: '.\gradlew.bat test --console=plain', when: gradlew, defines_command: true}
  - {run: gradle test --console=plain, when: build.gradle}
  - {run: gradle test --console=plain, when: build.gradle.kts}
example: Greeter.java
