about: Java and Kotlin with Maven or Gradle
marks: [pom.xml, build.gradle, build.gradle.kts]
priority: 2
skip: [target/, build/, /out/, .gradle/]
verify:
  - {run: mvn -q test, when: pom.xml}
  - {run: ./gradlew test --quiet, when: gradlew, defines_command: true}
  - {run: gradle test --quiet, when: build.gradle}
  - {run: gradle test --quiet, when: build.gradle.kts}
example: Greeter.java
