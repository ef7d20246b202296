(* A store into a block that has just been made needs no write barrier. *)
(* needs: barriers *)
(* has f: setfield\S* nobarrier *)
type ring = { value : int; mutable next : ring option; mutable label : string }

let f value label = let node = { value; next = None; label = "" } in node.label <- label; Sys.opaque_identity node
let () = print_endline (f 1 "first").label
