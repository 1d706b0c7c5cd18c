# What Claude Code permits or refuses by itself, whatever the rules say.

# A write to one of these prompts even where an allow rule matches. They count at any depth.
protected_folders: [.git, .config/git, .vscode, .idea, .husky, .cargo, .devcontainer, .yarn, .mvn, .claude]
protected_files: [
  .gitconfig, .gitmodules, .bashrc, .bash_profile, .bash_login, .bash_aliases, .bash_logout, .zshrc, .zprofile,
  .zshenv, .zlogin, .zlogout, .profile, .envrc, .npmrc, .yarnrc, .yarnrc.yml, .pnp.cjs, .pnp.loader.mjs,
  .pnpmfile.cjs, bunfig.toml, .bunfig.toml, .bazelrc, .bazelversion, .bazeliskrc, .pre-commit-config.yaml,
  lefthook.yml, lefthook.yaml, .lefthook.yml, .lefthook.yaml, gradle-wrapper.properties,
  maven-wrapper.properties, .devcontainer.json, .ripgreprc, pyrightconfig.json, .mcp.json, .claude.json]
# Folders inside a protected one that are not protected themselves.
unprotected_folders: [.claude/worktrees]

# Claude Code's own notes need no rule. {project} is the project's path, with `-` for all but letters and digits.
own_folders:
  read: ["~/.claude/projects/{project}", ~/.claude/tasks, ~/.claude/teams]
  written: ["~/.claude/projects/{project}/memory", .claude/agent-memory]

# WebFetch reaches these unasked. An entry with a path covers only what lies under it.
preapproved_hosts: [
  agentskills.io, angular.io, asp.net, blazor.net, bun.sh, claude.com/docs, cloud.google.com, code.claude.com,
  cypress.io, d3js.org, dev.mysql.com, devcenter.heroku.com, developer.android.com, developer.apple.com,
  developer.mozilla.org, doc.rust-lang.org, docs.aws.amazon.com, docs.djangoproject.com, docs.flutter.dev,
  docs.getdbt.com, docs.netlify.com, docs.oracle.com, docs.python.org, docs.spring.io, docs.stripe.com,
  docs.swift.org, docs.unity.com, docs.unrealengine.com, dotnet.microsoft.com, en.cppreference.com, expressjs.com,
  fastapi.tiangolo.com, flask.palletsprojects.com, getbootstrap.com, git-scm.com, github.com/anthropics, go.dev/doc,
  go.dev/ref, gradle.org, graphql.org, hibernate.org, httpd.apache.org, huggingface.co/docs,
  jestjs.io, jquery.com, jupyter.org, keras.io, kotlinlang.org,
  kubernetes.io, laravel.com, learn.microsoft.com, matplotlib.org, maven.apache.org, modelcontextprotocol.io,
  nextjs.org, nginx.org, nodejs.org, numpy.org, pandas.pydata.org, platform.claude.com, prisma.io, pytorch.org,
  react.dev, reactnative.dev, reactrouter.com, redis.io, redux.js.org, requests.readthedocs.io, ruby-doc.org,
  scikit-learn.org, selenium.dev, spark.apache.org, symfony.com, tailwindcss.com, threejs.org, tomcat.apache.org,
  vercel.com/docs, vuejs.org, webpack.js.org, www.ansible.com, www.docker.com, www.kaggle.com/docs,
  www.mongodb.com, www.php.net,
  www.postgresql.org, www.sqlite.org, www.tensorflow.org, www.terraform.io, www.typescriptlang.org]
