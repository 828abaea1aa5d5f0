// `warpgauge completions`: shell completions, made from the commands' own descriptions.
#include <fmt/format.h>

#include <memory>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "report/save.hpp"

namespace warpgauge {
namespace {

// A command with the words that lead to it: "warpgauge history add".
struct Node {
  std::string path;
  const Command* command;
};

void collect(const Command& command, const std::string& path, std::vector<Node>& nodes) {
  nodes.push_back({path, &command});
  for (const Command& child : command.subcommands) collect(child, path + ' ' + child.name, nodes);
}

bool is_positional(const Option& option) { return !option.name.starts_with("--"); }

bool takes_value(const Option& option) { return !option.placeholder.empty(); }

// What may follow a command, apart from its options and file names.
std::vector<std::string> operands(const Command& command) {
  std::vector<std::string> words;
  for (const Command& child : command.subcommands) words.push_back(child.name);
  for (const Option& option : command.options) {
    if (is_positional(option))
      words.insert(words.end(), option.choices.begin(), option.choices.end());
  }
  return words;
}

// A shell `case` that sets `candidates`; none means file names. bash and zsh both read it.
std::string candidate_cases(const std::vector<Node>& nodes) {
  std::string text;
  const auto add = [&](const std::string& pattern, const std::vector<std::string>& words) {
    text += fmt::format("    {}) candidates=({}) ;;\n", pattern, join(words, " "));
  };
  for (const auto& [path, command] : nodes) {
    std::vector<std::string> names{"--help"};
    for (const Option& option : command->options) {
      if (is_positional(option)) continue;
      names.push_back(option.name);
      if (takes_value(option)) add(fmt::format("'{}|{}|'*", path, option.name), option.choices);
    }
    add(fmt::format("'{}|'*'|-'*", path), names);
    add(fmt::format("'{}|'*", path), operands(*command));
  }
  return text;
}

// Expects `before` (the words left of the cursor, without the program) and `current`.
std::string choose_candidates(const std::vector<Node>& nodes) {
  std::vector<std::string> paths;
  for (const Node& node : nodes) paths.push_back('\'' + node.path + '\'');
  return fmt::format(R"(  local place=warpgauge previous='' word
  local -a candidates
  for word in "${{before[@]}}"; do
    case "$place $word" in {}) place="$place $word" ;; esac
    previous=$word
  done
  case "$place|$previous|$current" in
{}  esac
)",
                     join(paths, " | "), candidate_cases(nodes));
}

std::string bash_script(const std::vector<Node>& nodes) {
  return fmt::format(R"(_warpgauge() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} before=("${{COMP_WORDS[@]:1:COMP_CWORD-1}}")
{}  mapfile -t COMPREPLY < <(compgen -W "${{candidates[*]}}" -- "$current")
}}
complete -o default -F _warpgauge warpgauge
)",
                     choose_candidates(nodes));
}

std::string zsh_script(const std::vector<Node>& nodes) {
  return fmt::format(R"(#compdef warpgauge
  local current=${{words[CURRENT]}}
  local -a before=("${{(@)words[2,CURRENT-1]}}")
{}  if (($#candidates)); then compadd -a candidates; else _files; fi
)",
                     choose_candidates(nodes));
}

std::string fish_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) {
    if (letter == '\'' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '\'';
}

// A command with subcommands has no options, so one of them follows it directly.
std::string fish_condition(const Node& node) {
  const std::string typed = node.path.substr(node.path.find(' ') + 1);
  if (node.path == "warpgauge") return "__fish_use_subcommand";
  return fish_quoted(
      fmt::format("string match -qr '^\\S+ {}{}' -- (commandline -opc | string join ' ')", typed,
                  node.command->subcommands.empty() ? "( |$)" : "$"));
}

std::string fish_script(const std::vector<Node>& nodes) {
  std::string text;
  for (const Node& node : nodes) {
    const auto add = [&](const std::string& what, const std::string& help) {
      text += fmt::format("complete -c warpgauge -n {} {} -d {}\n", fish_condition(node), what,
                          fish_quoted(help));
    };
    for (const Command& child : node.command->subcommands)
      add("-f -a " + child.name, child.summary);
    for (const Option& option : node.command->options) {
      const std::string choices = "-x -a " + fish_quoted(join(option.choices, " "));
      if (is_positional(option)) {
        if (!option.choices.empty()) add(choices, option.help);
        continue;
      }
      const std::string value = option.choices.empty() ? "-r" : choices;
      add(fmt::format("-l {} {}", option.name.substr(2), takes_value(option) ? value : ""),
          option.help);
    }
  }
  return text;
}

ExitCode print_completions(const std::string& shell, const std::string& out) {
  const Command program{.subcommands = all_commands()};
  std::vector<Node> nodes;
  collect(program, "warpgauge", nodes);
  const auto script = shell == "bash" ? bash_script : shell == "zsh" ? zsh_script : fish_script;
  write_output(out, script(nodes));
  return ExitCode::fine;
}

Command describe_completions() {
  auto shell = std::make_shared<std::string>();
  auto out = std::make_shared<std::string>();
  return {
      "completions",
      "Print a shell's completion script",
      {"source <(warpgauge completions bash)"},
      {{"SHELL", "", "The shell", shell.get(), {"bash", "zsh", "fish"}, true},
       out_option(out.get())},
      [shell, out] { return print_completions(*shell, *out); },
  };
}

const CommandRegistrar completions_registrar(900, describe_completions);

}  // namespace
}  // namespace warpgauge
