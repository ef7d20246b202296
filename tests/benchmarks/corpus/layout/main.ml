(* Build rules go through sexplib0's converters and csexp's wire format, and pprint lays them out. *)

module Canonical = Csexp.Make (Sexp)

type rule = { target : string; cost : int; needs : rule list }

let rec rule level id =
  let needs = if level = 0 then [] else List.init (1 + (id mod 4)) (fun k -> rule (level - 1) ((id * 3) + k)) in
  { target = "obj/file " ^ string_of_int id; cost = id mod 100; needs }

let rec sexp_of_rule r = Sexp_conv.(sexp_of_triple sexp_of_string sexp_of_int (sexp_of_list sexp_of_rule)) (r.target, r.cost, r.needs)

let rec rule_of_sexp sexp =
  let target, cost, needs = Sexp_conv.(triple_of_sexp string_of_sexp int_of_sexp (list_of_sexp rule_of_sexp)) sexp in
  { target; cost; needs }

let rec layout r =
  let open PPrint in
  prefix 2 1 (dquotes !^(r.target) ^^ colon ^^ OCaml.int r.cost) (brackets (flow_map (semi ^^ break 1) layout r.needs))

let () =
  for id = 1 to 60 do
    let sent = rule 9 id in
    let sexp = Result.get_ok (Canonical.parse_string (Canonical.to_string (sexp_of_rule sent))) in
    let received = rule_of_sexp sexp and page = Buffer.create 80 in
    PPrint.ToBuffer.pretty 1. (50 + id) page (layout received);
    Printf.printf "%b %d %d\n" (sent = received) (Buffer.length page) (String.length (Sexp.to_string_hum sexp))
  done
