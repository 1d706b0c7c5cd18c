# A part: the test, lint and build loop of Java runs free. No rule is open-ended, since any goal or task could follow.
version: 1

policy:
  - id: java-loop
    message: The test, lint and build loop should not prompt.
    must-allow: ["Bash(mvn test)", "Bash(./gradlew test)"]

permissions:
  allow:
    - Bash(mvn test)
    - Bash(mvn compile)
    - Bash(mvn package)
    - Bash(mvn verify)
    - Bash(mvn clean test)
    - Bash(mvn clean verify)
    - Bash(./mvnw test)
    - Bash(./mvnw compile)
    - Bash(./mvnw package)
    - Bash(./mvnw verify)
    - Bash(./mvnw clean test)
    - Bash(./mvnw clean verify)
    - Bash(gradle test)
    - Bash(gradle build)
    - Bash(gradle check)
    - Bash(./gradlew test)
    - Bash(./gradlew build)
    - Bash(./gradlew check)
    - Bash(./gradlew clean build)
    - Bash(./gradlew tasks)
    - Bash(java -version)
