import { Link } from '../ui/link.js';
import { Empty } from '../ui/states.js';

export function NotFound() {
  return (
    <Empty
      icon="search"
      title="Nothing here"
      action={
        <Link className="button" to="/skills">
          Go to the skills
        </Link>
      }
    >
      <title>Not found · Skillog</title>
      This page does not exist, or it is not open to your key.
    </Empty>
  );
}
