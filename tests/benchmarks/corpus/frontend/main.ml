(* OCaml's own front end checks, translates and prints modules of its standard library.
   Interfaces stay in memory, so the program writes no file. *)

let interfaces : (string, Cmi_format.cmi_infos) Hashtbl.t = Hashtbl.create 16

let parse entry file =
  let channel = open_in_bin (Filename.concat "input" file) in
  let text = really_input_string channel (in_channel_length channel) in
  close_in channel;
  entry (Lexing.from_string text)

let environment name =
  Env.reset_cache ();
  Env.set_unit_name name;
  let initially_opened_module = if Hashtbl.mem interfaces "Stdlib" then Some "Stdlib" else None in
  Typemod.initial_env ~loc:Location.none ~safe_string:true ~initially_opened_module ~open_implicit_modules:[]

let declare stem =
  let name = String.capitalize_ascii stem in
  let typed = Typemod.type_interface (environment name) (parse Parse.interface (stem ^ ".mli")) in
  Btype.cleanup_abbrev ();
  Subst.reset_for_saving ();
  let cmi_sign = Subst.signature Make_local (Subst.for_saving Subst.identity) typed.sig_type in
  Hashtbl.replace interfaces name { cmi_name = name; cmi_sign; cmi_crcs = [ (name, Some (Digest.string name)) ]; cmi_flags = [] }

let translate stem =
  let name = String.capitalize_ascii stem ^ "_impl" in
  let tree = parse Parse.implementation (stem ^ ".ml") in
  let typed, signature, _, _ = Typemod.type_structure (environment name) tree in
  let program = Translmod.transl_implementation name (typed, Tcoerce_none) in
  let listing =
    Format.asprintf "%a@.%a@.%a" Pprintast.structure tree Printtyp.signature signature Printlambda.lambda
      (Simplif.simplify_lambda program.code)
  in
  Printf.printf "%s: %d items, %d bytes, %s\n" stem (List.length signature) (String.length listing)
    (Digest.to_hex (Digest.string listing))

(* Each comes after those that its interface mentions. *)
let modules =
  String.split_on_char ' '
    "sys int32 int64 nativeint obj either seq option result bool char uchar int list bytes string array lexing \
     parsing set map stack queue camlinternalLazy lazy buffer camlinternalFormat printf arg printexc fun digest \
     random hashtbl weak format scanf filename"

let () =
  Clflags.transparent_modules := true;
  ignore (Warnings.parse_options false "-a");
  Warnings.parse_alert_option "-all";
  (Persistent_env.Persistent_signature.load :=
     fun ~unit_name ->
       Hashtbl.find_opt interfaces unit_name
       |> Option.map (fun cmi -> { Persistent_env.Persistent_signature.filename = unit_name; cmi }));
  try
    List.iter declare ([ "camlinternalFormatBasics"; "stdlib"; "camlinternalAtomic"; "atomic"; "marshal" ] @ modules);
    List.iter translate (List.filter (( <> ) "sys") modules)
  with error ->
    Location.report_exception Format.err_formatter error;
    exit 1
