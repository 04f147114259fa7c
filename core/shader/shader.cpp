#include "core/shader/shader.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/base/threads.h"
#include "core/shader/scanner.h"
#include "system/module.h"

namespace limn::shader {
namespace {

constexpr std::string_view gamma_macro = "UNITY_COLORSPACE_GAMMA";

struct OpenShaders {
  std::mutex mutex;
  std::map<std::filesystem::path, std::shared_ptr<Shader>> by_path;
  std::size_t forgotten = 0;
};

/// Never destroyed, as a program cannot be let go once Mesa has shut down.
OpenShaders& open_shaders() {
  static auto* const shaders = new OpenShaders;
  return *shaders;
}

/// Gives the compiler its texts, without comments or the directives that it would not follow.
class Includer {
 public:
  explicit Includer(SourceFiles& files) : files_(files) {}

  Code code(Language language, std::vector<Text> texts, const std::string& entry) {
    for (Text& text : texts) text = prepared(text);
    return {language, std::move(texts), entry,
            [this](const std::string& name, const std::string& from) { return prepared(files_.include(name, from)); }};
  }

  bool asks_gamma = false, uses_post_processing_stack = false;

 private:
  Text prepared(Text text) {
    text.text = without_comments(text.text);
    asks_gamma |= text.text.find(gamma_macro) != std::string::npos;
    uses_post_processing_stack |= is_stand_in(text) && text.file.ends_with("StdLib.hlsl");
    std::vector<std::string> lines;
    for (const std::string_view line : split(text.text, '\n')) lines.emplace_back(line);
    bool once = false;
    for (const auto& [words, number] : directives_of(text)) {
      std::string& line = lines[number - text.line];
      if (words[0] == "include_with_pragmas" && words.size() > 1) line = fmt::format("#include \"{}\"", words[1]);
      if (words[0] == "version" || words[0] == "pragma") line.clear();
      once |= words == std::vector<std::string>{"pragma", "once"};
    }
    text.text = fmt::format("{}", fmt::join(lines, "\n"));
    if (!once) return text;
    const std::size_t guard = guards_.emplace(text.file, guards_.size()).first->second;
    text.text = fmt::format("#ifndef LIMN_ONCE_{0}\n#define LIMN_ONCE_{0}\n#line {1}\n{2}\n#endif", guard, text.line,
                            text.text);
    return text;
  }

  SourceFiles& files_;
  std::map<std::string, std::size_t> guards_;
};

std::shared_ptr<const Program> compile(const Code& vertex, const Code& fragment, const std::string& origin) {
  try {
    return backend().compile(vertex, fragment, origin);
  } catch (const std::runtime_error& error) {
    throw usage_error("{}", error.what());
  }
}

}  // namespace

Backend& backend() {
  static Backend* const loaded = [] {
    try {
      return system::load_module<decltype(limn_shader_backend)>("limn_shader", "limn_shader_backend",
                                                                "shader")(thread_count());
    } catch (const std::runtime_error& error) {
      throw usage_error(
          "{}. Shaders need Mesa's CPU driver (Debian's mesa-vulkan-drivers, or conda-forge's mesa-lavapipe), and a "
          "limn that was built with glslang, SPIRV-Tools and the SPIR-V and Vulkan headers; tools/setup.sh installs "
          "them all",
          error.what());
    }
  }();
  return *loaded;
}

std::shared_ptr<const Shader> Shader::open(const std::filesystem::path& path) {
  const std::lock_guard lock(open_shaders().mutex);
  std::shared_ptr<Shader>& shader = open_shaders().by_path[path.lexically_normal()];
  if (!shader) shader = std::make_shared<Shader>(path.lexically_normal());
  if (shader->passes().empty()) shader->load();
  return shader;
}

void Shader::forget_changed() {
  const std::lock_guard lock(open_shaders().mutex);
  open_shaders().forgotten += std::erase_if(open_shaders().by_path, [](const auto& open) {
    const std::lock_guard reading(open.second->mutex_);
    return open.second->files_.have_changed();
  });
}

std::string Shader::generation() {
  const std::lock_guard lock(open_shaders().mutex);
  return fmt::format("shaders {}\n", open_shaders().forgotten);
}

void Shader::load() {
  const Text source = files_.read(path_);
  if (lower_case(Scanner(source).peek()) == "shader") {
    ShaderLab lab = parse_shaderlab(source);
    for (Pass& pass : lab.passes) {
      if (!pass.borrowed.empty()) pass = borrowed_pass(pass);
    }
    lab_ = std::move(lab);
    return;
  }
  Pragmas().add(source);  // For what it says of a compute shader.
  if (lower_case(path_).ends_with(".shadergraph"))
    throw usage_error("{}: a Shader Graph is not supported; limn runs shaders that are written as text", path_);
  if (without_comments(source.text).find("mainImage") == std::string::npos)
    throw usage_error("{}: it is neither ShaderLab, which starts with Shader \"name\", nor GLSL with mainImage", path_);
  language_ = Language::glsl;
  lab_.passes.push_back({.place = path_, .program = source});
}

Pass Shader::borrowed_pass(const Pass& use) {
  for (const std::filesystem::path& path : files_.neighbours()) {
    const std::string name = use.borrowed.substr(0, use.borrowed.rfind('/'));
    const Text source = files_.read(path);
    if (source.text.find('"' + name + '"') == std::string::npos) continue;
    const ShaderLab lab = parse_shaderlab(source);
    for (const Pass& pass : lab.passes) {
      if (lower_case(lab.name + "/" + pass.name) == lower_case(use.borrowed) && pass.borrowed.empty()) return pass;
    }
  }
  Pass missing = use;
  missing.state.unsupported =
      fmt::format("{}: UsePass: no .shader file in the same folder has the pass \"{}\"", use.place, use.borrowed);
  return missing;
}

int Shader::find_pass(std::string_view which) const {
  std::vector<std::string> known;
  for (int i = 0; i < std::ssize(passes()); ++i) {
    const std::string& name = passes()[i].name;
    if (to_integer(which) == i || (!name.empty() && lower_case(name) == lower_case(which))) return i;
    known.push_back(name.empty() ? std::to_string(i) : fmt::format("{} ({})", i, name));
  }
  throw usage_error("{} has no pass '{}'; it has {}", path_, which, list_some(known, 30));
}

void Shader::add_pragmas(const Text& text, Pragmas& pragmas, std::set<std::string>& seen) const {
  pragmas.add(text);
  for (const auto& [words, line] : directives_of(text)) {
    if (words[0] != "include_with_pragmas" || words.size() < 2) continue;
    std::optional<Text> included;
    try {
      included = files_.include(words[1], text.file);
    } catch (const Error&) {
      continue;  // The compiler reports it, unless an #if passes over it.
    }
    if (seen.insert(included->file).second) add_pragmas(*included, pragmas, seen);
  }
}

const Pragmas& Shader::pragmas_of(int number) const {
  if (pragmas_.contains(number)) return pragmas_.at(number);
  const Pass& pass = passes().at(number);
  if (!pass.state.unsupported.empty()) throw usage_error("{}", pass.state.unsupported);
  if (!pass.program) throw usage_error("{}: the pass has no CGPROGRAM or HLSLPROGRAM", pass.place);
  Pragmas pragmas;
  if (language_ == Language::hlsl) {
    std::set<std::string> seen;
    for (const Text& text : *pass.includes) add_pragmas(text, pragmas, seen);
    add_pragmas(*pass.program, pragmas, seen);
    if (pragmas.vertex.empty() || pragmas.fragment.empty())
      throw usage_error("{}: the pass needs both #pragma vertex and #pragma fragment", pass.place);
    // The picture decides this one.
    std::erase_if(pragmas.choices, [](const auto& choice) { return std::ranges::count(choice.keywords, gamma_macro); });
  }
  return pragmas_[number] = std::move(pragmas);
}

std::set<std::string> Shader::keywords_of(int pass) const {
  const std::lock_guard lock(mutex_);
  return pragmas_of(pass).keywords();
}

const Compiled& Shader::compiled(int pass, const Variant& variant) const {
  const std::lock_guard lock(mutex_);
  const std::pair key(pass, pragmas_of(pass).defines(variant.keywords) +
                                (variant.api == Api::direct3d ? "#define SHADER_API_D3D11 1\n" : ""));
  if (!variants_.contains(key))
    variants_.emplace(key, language_ == Language::hlsl ? compile_hlsl(pass, key.second) : compile_glsl());
  return variants_.at(key);
}

Compiled Shader::compile_hlsl(int number, const std::string& defines) const {
  const Pass& pass = passes()[number];
  Includer includer(files_);
  const auto build = [&](const std::string& more) {
    const auto code = [&](const char* stage, const std::string& entry) {
      std::vector<Text> texts{{path_, fmt::format("#define SHADER_STAGE_{} 1\n{}{}", stage, defines, more)},
                              stand_in("language.hlsl")};
      if (pass.is_cg) texts.push_back(stand_in("cg_program.hlsl"));
      texts.insert(texts.end(), pass.includes->begin(), pass.includes->end());
      texts.push_back(pass.program.value());
      return includer.code(Language::hlsl, std::move(texts), entry);
    };
    return compile(code("VERTEX", pragmas_of(number).vertex), code("FRAGMENT", pragmas_of(number).fragment),
                   pass.place);
  };
  const std::shared_ptr<const Program> linear = build("");
  return {{linear, includer.asks_gamma ? build(fmt::format("#define {} 1\n", gamma_macro)) : linear},
          includer.uses_post_processing_stack};
}

Compiled Shader::compile_glsl() const {
  Includer includer(files_);
  const Text main{path_, "void main() { limn_color = vec4(0, 0, 0, 1); mainImage(limn_color, gl_FragCoord.xy); }"};
  const std::shared_ptr<const Program> program = compile(
      includer.code(Language::glsl, {stand_in("triangle.glsl")}, "main"),
      includer.code(Language::glsl, {stand_in("main_image.glsl"), passes()[0].program.value(), main}, "main"), path_);
  return {{program, program}};
}

}  // namespace limn::shader
