(* Renders invoices with Printf, Format and Buffer. *)

let rounds = 40_000

let () =
  let rng = Rng.create 17 and out = Buffer.create 1024 in
  let digest = ref 0 in
  for number = 1 to rounds do
    let invoice = Invoice.random rng number in
    Buffer.clear out;
    Render.text out invoice;
    Render.html out invoice;
    Buffer.add_string out (Render.log_line invoice);
    Buffer.add_string out (Format.asprintf "@.%a@." Render.pp invoice);
    digest := Hashtbl.hash (!digest, Buffer.contents out)
  done;
  Printf.printf "%sdigest %d\n" (Buffer.contents out) !digest
