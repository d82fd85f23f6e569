#include "app/arguments.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "engine/backends/backend.h"
#include "engine/core/number_text.h"
#include "engine/core/shape_text.h"
#include "engine/core/text.h"

namespace matlens {
namespace {

/// Collects arguments as text, and leaves their meaning and its error messages to the engine.
class Parser {
 public:
  Parser(const std::string& name, const std::string& description) : app(description, name) {
    app.set_version_flag("--version", name + " " MATLENS_VERSION);
    app.get_formatter()->column_width(26);
  }

  void addProblem(CLI::App& command, bool required) {
    for (const auto& [name, member, help] : textFields) {
      std::string& value = arguments.problem.*member;
      if (name == "a" || name == "b") {
        command.add_option(name == "a" ? "A" : "B", value, std::string(help))
            ->required(required)
            ->type_name("");
      } else if (name == "dim") {
        command.add_option("--dim", dimensions_, std::string(help))
            ->allow_extra_args(false)
            ->type_name("NAME=N");
      } else {
        command.add_option(fmt::format("--{}", name), value, std::string(help))->type_name("X");
      }
    }
    for (const auto& [name, member, help] : flagFields) {
      command.add_flag(fmt::format("--{}", name), arguments.problem.*member, std::string(help));
    }
  }

  void addOption(CLI::App& command, const Option& option) {
    const auto store = [this, name = option.name](const std::string& value) {
      arguments.values[name] = value;
    };
    const bool positional = option.name != lowerCase(option.name);
    if (!positional && option.valueName.empty()) {
      command.add_flag_callback("--" + option.name, [store] { store("1"); }, option.help);
      return;
    }
    command
        .add_option_function<std::string>((positional ? "" : "--") + option.name, store,
                                          option.help)
        ->type_name(option.valueName)
        ->required(option.required);
  }

  void addRunOptions(CLI::App& command) {
    command.add_option("--backend", backends_, "cpu, eigen, naive, cublas or all; may repeat")
        ->allow_extra_args(false)
        ->delimiter(',')
        ->type_name("NAME");
    command.add_option("--threads", threads_, "CPU threads (all cores)")->type_name("N");
    command.add_option("--repeat", repeats_, "Timed samples (enough for a steady median)")
        ->type_name("N");
    command.add_flag("--no-verify", noVerify_, "Do not compare with the reference");
    command
        .add_option("--instructions", arguments.run.instructions,
                    "amx, avx512bf16, avx512, avx2 or portable (the best)")
        ->type_name("NAME");
    command.add_option("--gpu", gpu_, "Which GPU, as `backends` numbers them (0)")->type_name("N");
    addGpuMath(command);
    command.add_flag("--cold-cache", arguments.run.gpu.coldCache,
                     "Empty the GPU's cache before each timed call");
  }

  void addGpuMath(CLI::App& command) {
    command.add_option("--gpu-math", gpuMath_, "full, or the narrower tf32 or 16-bit-sums (full)")
        ->type_name("NAME");
  }

  Result<Arguments> parse(int argc, const char* const* argv) {
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app.exit(request, text);
      return Arguments{.notice = text.str()};
    } catch (const CLI::ParseError& error) {
      return fail(ErrorCode::BadArgument, "{}. See {} --help.", error.what(), app.get_name());
    }
    arguments.problem.dimensions = fmt::format("{}", fmt::join(dimensions_, ", "));
    MATLENS_CHECK(readRunOptions());
    return arguments;
  }

  CLI::App app;
  Arguments arguments;

 private:
  static Result<void> readCount(std::string_view field, const std::string& text, int lowest,
                                int highest, int& count) {
    if (text.empty()) return {};
    MATLENS_TRY(const Index number, inField(field, parseInteger(text, lowest, highest)));
    count = static_cast<int>(number);
    return {};
  }

  Result<void> readRunOptions() {
    RunOptions& run = arguments.run;
    run.verify = !noVerify_;
    MATLENS_CHECK(readCount("threads", threads_, 1, maxThreads, run.threads));
    MATLENS_CHECK(readCount("repeat", repeats_, 1, maxRepeats, run.repeats));
    MATLENS_CHECK(readCount("gpu", gpu_, 0, maxGpuNumber, run.gpu.device));
    MATLENS_TRY(run.gpu.math, inField("gpu-math", parseChoice<GpuMath>(gpuMath_, gpuMathNames)));

    std::vector<std::string_view> names;
    for (const Backend& backend : builtInBackends()) names.push_back(backend.name);
    names.emplace_back("all");
    arguments.choseBackends = !backends_.empty();
    if (arguments.choseBackends) run.backends.clear();
    for (const std::string& text : backends_) {
      MATLENS_TRY(const size_t choice, inField("backend", findChoice(text, names)));
      if (names[choice] == "all") {
        run.optionalBackends = {names.begin(), names.end() - 1};
      } else {
        run.backends.emplace_back(names[choice]);
      }
    }
    return {};
  }

  std::vector<std::string> dimensions_, backends_;
  std::string threads_, repeats_, gpu_;
  std::string gpuMath_{gpuMathNames[0]};
  bool noVerify_ = false;
};

}  // namespace

Result<Arguments> parseCommandLine(int argc, const char* const* argv,
                                   std::span<const Command> commands) {
  Parser parser("matlens-cli",
                "Explains, runs and verifies batched, broadcast and multi-head matrix products.\n"
                "Example: matlens-cli run 3,24 24,4 --heads 4");
  Arguments& arguments = parser.arguments;
  parser.app.require_subcommand(0, 1);
  for (const Command& command : commands) {
    CLI::App& app = *parser.app.add_subcommand(command.name, command.help);
    app.add_flag("--json")->description("Print one JSON object, also on failure");
    app.callback([&arguments, &command] { arguments.command = command.name; });
    if (command.takes != Takes::Nothing) parser.addProblem(app, command.takes == Takes::Problem);
    for (const Option& option : command.options) parser.addOption(app, option);
    if (command.takesRunOptions) parser.addRunOptions(app);
    if (command.takesGpuMath) parser.addGpuMath(app);
  }

  MATLENS_TRY(Arguments parsed, parser.parse(argc, argv));
  if (parsed.command.empty() && parsed.notice.empty()) {
    return fail(ErrorCode::BadArgument, "Give a command.\n\n{}", trimmed(parser.app.help()));
  }
  return parsed;
}

Result<Arguments> parseWindowArguments(int argc, const char* const* argv) {
  Parser parser("matlens", "The Matlens window. Give it two operands, a .matlens file or nothing.");
  Arguments& arguments = parser.arguments;
  CLI::App& app = parser.app;
  std::string size;
  parser.addProblem(app, false);
  parser.addRunOptions(app);
  app.add_flag("--run", arguments.runAtStart, "Run and verify at once");
  app.add_option("--view", arguments.view, "The tab to show, such as shapes or timing")
      ->type_name("NAME");
  app.add_option("--lesson", arguments.lesson, "Open a lesson, by its name or from a file")
      ->type_name("NAME");
  app.add_flag("--present", arguments.present, "Start in presenter mode");
  app.add_option("--theme", arguments.theme, "Instead of the system's")
      ->transform(CLI::IsMember({"light", "dark"}, CLI::ignore_case));
  app.add_option("--size", size, "Of the window, as in 1280x720")->type_name("WxH");
  app.add_option("--screenshot", arguments.screenshot, "Write the window as .png and exit")
      ->type_name("FILE");
  app.add_option("--export", arguments.exports,
                 "Write a .png, .svg, .pdf, .gif, .html, .md, .csv, .json or tensor file and exit; "
                 "may repeat")
      ->allow_extra_args(false)
      ->type_name("FILE");

  MATLENS_TRY(Arguments parsed, parser.parse(argc, argv));
  if (size.empty()) return parsed;
  Dimensions none;
  parsed.windowSize = parseShape(size, none).value_or(NamedShape()).sizes;
  if (parsed.windowSize.size() != 2 || std::ranges::max(parsed.windowSize) > 8192) {
    return fail(ErrorCode::BadArgument,
                "--size takes a width and a height of up to 8192, as in 1280x720.");
  }
  return parsed;
}

std::string describeError(const Error& error) {
  const std::string& field = error.field;
  const bool named = !field.empty() && error.code != ErrorCode::ShapeMismatch;
  const std::string option = field == "a"                ? "A"
                             : field == "b"              ? "B"
                             : field != lowerCase(field) ? field
                                                         : "--" + field;
  std::string text = fmt::format("error: {}{}\n", named ? option + ": " : "", error.message);
  for (const std::string& fix : error.fixes) text += fmt::format("  fix: {}\n", fix);
  return text;
}

int exitCode(const Error& error) {
  if (error.code == ErrorCode::ShapeMismatch) return 1;
  return error.code == ErrorCode::Unavailable ? 3 : 2;
}

}  // namespace matlens
