#define ENABLE_HLSL  // The headers hide the HLSL front end without it.
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "core/shader/module/front_end.h"
#include "core/shader/module/hlsl_dialect.h"

namespace limn::shader {
namespace {

/// glslang writes a file's name into a #line directive, so it is given numbers, which any path survives.
class Files final : public glslang::TShader::Includer {
 public:
  Files(const Code& code, bool writable_uniforms) : code_(code), dialect_(writable_uniforms) {}

  std::string translate(const Text& text) {
    return code_.language == Language::hlsl ? dialect_.translate(text) : text.text;
  }

  std::string label(const std::string& file) {
    names_.push_back(file);
    return std::to_string(names_.size() - 1);
  }

  /// Empty unless the text is a label.
  std::string name_of(const std::string& text) const {
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (std::to_string(i) == text) return names_[i];
    }
    return {};
  }

  /// Why the first #include that failed did so.
  const std::string& failure() const { return failure_; }

  IncludeResult* includeLocal(const char* name, const char* from, std::size_t depth) override {
    if (!failure_.empty()) return nullptr;  // glslang goes on after an error, which in a loop would take for ever.
    try {
      const Text text = code_.include(name, name_of(from));
      if (depth > deepest || names_.size() > most) {
        throw std::runtime_error(std::string("\"") + name +
                                 "\" is included in a loop; give it an include guard or #pragma once");
      }
      const std::string& body = texts_.emplace_back(translate(text));
      return &results_.emplace_back(label(text.file), body.data(), body.size(), nullptr);
    } catch (const std::exception& error) {
      failure_ = error.what();
      return nullptr;
    }
  }
  IncludeResult* includeSystem(const char* name, const char* from, std::size_t depth) override {
    return includeLocal(name, from, depth);
  }
  void releaseInclude(IncludeResult* /*result*/) override {}

 private:
  static constexpr std::size_t deepest = 64, most = 10000;

  const Code& code_;
  HlslDialect dialect_;
  std::vector<std::string> names_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
  std::string failure_;
};

/// Throws the first error of a log, whose lines look like "ERROR: 3:12: 'x' : unknown variable". Later ones mostly
/// follow from it. Two warnings count too, as they drop something that the user wrote.
void check_log(const std::string& log, const Files& files, const Code& code, const std::string& origin) {
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    const auto has = [&](const char* words) { return line.find(words) != std::string::npos; };
    if (has("Entry point not found")) throw std::runtime_error(origin + ": there is no function '" + code.entry + "'");
    const bool drops_value = has("Ignoring initializer for uniform");
    if (!line.starts_with("ERROR: ") && !drops_value) continue;

    std::string place = origin, cause = line.substr(line.find(": ") + 2);
    const std::size_t colon = cause.find(':'), end = cause.find(": ");
    if (const std::string file = files.name_of(cause.substr(0, colon)); !file.empty() && end != std::string::npos) {
      place = file + cause.substr(colon, end - colon);
      cause.erase(0, end + 2);
    }
    if (cause.starts_with("'' : ")) cause.erase(0, 5);
    if (const std::size_t gap = cause.find("' : "); gap != std::string::npos) cause.erase(gap + 1, 1);
    cause.erase(cause.find_last_not_of(' ') + 1);
    if (cause.ends_with(": Expected")) cause = "expected " + cause.substr(0, cause.rfind(':'));
    if (drops_value) cause = "a uniform cannot have a value in the code; make it const, or give it with --uniform";
    if (has("'#include'") && !files.failure().empty()) cause = files.failure();
    throw std::runtime_error(place + ": " + cause);
  }
}

Spirv run_glslang(const Code& code, Function function, const std::string& origin, bool writable_uniforms) {
  Files files(code, writable_uniforms);
  const bool hlsl = code.language == Language::hlsl;
  std::string source = hlsl ? "" : "#version 450\n#extension GL_GOOGLE_include_directive : enable\n";
  for (const Text& text : code.texts)
    source +=
        "#line " + std::to_string(text.line) + " \"" + files.label(text.file) + "\"\n" + files.translate(text) + "\n";

  const EShLanguage stage = function == Function::vertex ? EShLangVertex : EShLangFragment;
  glslang::TShader shader(stage);
  const char* start = source.data();
  const auto length = static_cast<int>(source.size());
  shader.setStringsWithLengths(&start, &length, 1);
  shader.setEnvInput(hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  shader.setEntryPoint(code.entry.c_str());
  shader.setAutoMapBindings(true);
  shader.setAutoMapLocations(true);
  if (hlsl) {
    shader.setEnvTargetHlslFunctionality1();
  } else {
    shader.setEnvInputVulkanRulesRelaxed();  // Uniforms may stand outside blocks.
  }

  const auto rules =
      static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | (hlsl ? EShMsgReadHlsl : EShMsgDefault));
  glslang::TProgram program;
  program.addShader(&shader);
  const bool built =
      shader.parse(GetDefaultResources(), 450, false, rules, files) && program.link(rules) && program.mapIO();
  check_log(std::string(shader.getInfoLog()) + program.getInfoLog(), files, code, origin);
  if (!built) throw std::runtime_error(origin + ": glslang cannot compile it, and gives no reason");

  Spirv spirv;
  glslang::SpvOptions options;
  options.disableOptimizer = true;
  spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(*program.getIntermediate(stage), spirv, &logger, &options);
  if (const std::string said = logger.getAllMessages(); said.find("Missing functionality") != std::string::npos)
    throw std::runtime_error(origin + ": glslang cannot translate it. " + said.substr(0, said.find('\n')));
  return spirv;
}

}  // namespace

Spirv to_spirv(const Code& code, Function function, const std::string& origin) {
  static std::once_flag started;
  std::call_once(started, glslang::InitializeProcess);
  // Two errors are mended as they come up. URP's versions differ in which samplers its includes declare, so the
  // stand-ins declare none, and a sampler that the code uses without declaring it is declared here.
  Code mended = code;
  for (bool writable_uniforms = false;;) {
    try {
      return run_glslang(mended, function, origin, writable_uniforms);
    } catch (const std::runtime_error& error) {
      const std::string said = error.what();
      const std::size_t start = said.rfind("'sampler_") + 1, end = said.rfind("': unknown variable");
      if (start != 0 && end != std::string::npos && code.language == Language::hlsl) {
        const Text declaration{origin, "SamplerState " + said.substr(start, end - start) + ";"};
        if (std::ranges::count(mended.texts, declaration) > 0) throw;
        mended.texts.insert(mended.texts.begin(), declaration);
      } else if (said.find("can't modify a uniform") == std::string::npos || std::exchange(writable_uniforms, true)) {
        throw;
      }
    }
  }
}

}  // namespace limn::shader
